import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { Claim, Debate } from './debates.ts';

/** Writes the plain message table, with no split column. */
export async function writeDebatesCsv(path: string, debates: Debate[]): Promise<void> {
  const rows = debates.flat().map(({ id, parent, author, time, text, label }) => {
    const iso = new Date(time).toISOString().replace('.000', '');
    return [id, parent?.id, author, iso, text, label];
  });
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, stringify([['id', 'parent_id', 'author', 'time', 'text', 'label'], ...rows]));
}

/** Writes the three SDK files, with a chain for each leaf. Of every ten threads, one each goes to validation and test. */
export async function writeDebatesSdk(folder: string, debates: Debate[]): Promise<void> {
  const splitOf = (thread: number) => ['train', 'validation', 'test'][thread % 10] ?? 'train';
  await mkdir(folder, { recursive: true });
  for (const split of ['train', 'validation', 'test']) {
    const chains = debates.filter((_, thread) => splitOf(thread) === split).flatMap(leafChains);
    const columns = {
      dialogue: chains.map((chain) => chain.map(({ text }) => text)),
      author_id: chains.map((chain) => chain.map(({ author }) => author)),
      time: chains.map((chain) => chain.map(({ time }) => time - chain[0]!.time)),
      target_label: chains.map((chain) => (chain.at(-1)!.label === 'support' ? 1 : 0)),
    };
    await writeFile(join(folder, `${split}_sdk.json`), JSON.stringify(columns));
  }
}

function leafChains(debate: Debate): Claim[][] {
  const parents = new Set(debate.map(({ parent }) => parent));
  return debate
    .filter((claim) => !parents.has(claim))
    .map((leaf) => {
      const chain = [];
      for (let claim: Claim | null = leaf; claim; claim = claim.parent) chain.push(claim);
      return chain.reverse();
    });
}
