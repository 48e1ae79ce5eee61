import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { Claim, Debate } from './debates.ts';

const CHAINS_A_PIECE = 1000;
const SDK_COLUMNS: Record<string, (chain: Claim[]) => unknown> = {
  dialogue: (chain) => chain.map(({ text }) => text),
  author_id: (chain) => chain.map(({ author }) => author),
  time: (chain) => chain.map(({ time }) => time - chain[0]!.time),
  target_label: (chain) => (chain.at(-1)!.label === 'support' ? 1 : 0),
};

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
    await writeFile(join(folder, `${split}_sdk.json`), sdkJson(chains));
  }
}

/** In pieces, since the whole may be longer than a string can be. */
function* sdkJson(chains: Claim[][]): Iterable<string> {
  for (const [i, [name, entryOf]] of Object.entries(SDK_COLUMNS).entries()) {
    yield `${i === 0 ? '{' : '],'}"${name}":[`;
    for (let at = 0; at < chains.length; at += CHAINS_A_PIECE) {
      const entries = chains.slice(at, at + CHAINS_A_PIECE).map(entryOf);
      yield (at === 0 ? '' : ',') + JSON.stringify(entries).slice(1, -1);
    }
  }
  yield ']}';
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
