import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CHECK, withAncestors } from '@threadwise/pipeline';
import { digestJson, replaceText } from '@threadwise/store';
import { execute } from '../run/execute.ts';
import type { Outcome } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { receiptPath } from './receipt-path.ts';

/**
 * Runs one node for Nx. Its ancestors come from the store, or are made again, whatever Nx believes of them.
 * Only sources are taken from their receipts, which Nx never caches, to spare each task digesting the data.
 */
export async function runNode(run: Run, id: string): Promise<void> {
  const { root, name } = run.pipeline;
  const nodes = withAncestors(run.graph, (node) => node.id === id);
  const known = new Map<string, Outcome>();
  for (const source of nodes.filter((node) => node.type === 'source' && node.id !== id)) {
    const receipt = await readFile(join(root, receiptPath(name, source.id)), 'utf8').catch(() => null);
    if (receipt !== null) known.set(source.id, JSON.parse(receipt) as Outcome);
  }

  const node = nodes.at(-1);
  if (!node) throw new Error(`The pipeline ${name} has no task ${id}; was its file edited during the run?`);
  const outcome = (await execute(run, nodes, { known, warn: id === CHECK })).get(id)!;
  const digests = Object.entries(outcome.files).map(([file, { digest }]) => [file, digest]);
  const receipt = JSON.stringify(node.type === 'source' ? outcome : digestJson(digests));
  await replaceText(join(root, receiptPath(name, id)), receipt);
}
