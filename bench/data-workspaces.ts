/** The generated data of bench/data.ts, as workspaces whose pipeline "bench" has all six inputs. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INPUTS } from '@threadwise/contracts';
import { type Debate, generateDebates, writeDebatesCsv, writeDebatesSdk } from '@threadwise/synthetic';

export const ENCODER = 'FacebookAI/roberta-base';
/** Chains of about six claims, of 25 to 30 tokens each. */
const SHAPE = { seed: 1, planted: true, replies: 90, maxDepth: 6, sentences: 4 };

/** Writes whole threads in the SDK's layout until they hold `wanted` chains, and gives the number of those. */
export async function writeChains(folder: string, wanted: number): Promise<number> {
  let written = 0;
  // A thread has over thirty leaves, on average.
  const debates = generateDebates({ ...SHAPE, threads: 10 + Math.ceil(wanted / 30) }).filter((debate, i) => {
    if (written >= wanted && i >= 10) return false;
    written += debate.length + 1 - new Set(debate.map(({ parent }) => parent)).size;
    return true;
  });
  await writeDebatesSdk(folder, debates);
  return written;
}

export async function chainsWorkspace(root: string, wanted: number): Promise<number> {
  writePipeline(root, 'sdk');
  return writeChains(join(root, 'sdk'), wanted);
}

/** One thread in which each labelled message answers the one before, beside small ones that fill every split. */
export async function deepWorkspace(root: string, depth: number): Promise<void> {
  writePipeline(root, 'threads.csv');
  const [long] = generateDebates({ ...SHAPE, threads: 1, seed: 2, replies: 2 * depth });
  const deep: Debate = [];
  for (const claim of long!.slice(0, depth)) {
    const parent = deep.at(-1) ?? null;
    deep.push({ ...claim, id: `deep-${deep.length}`, parent, time: (parent ?? claim).time + 600_000 });
  }
  const small = generateDebates({ ...SHAPE, threads: 60, replies: 2 });
  await writeDebatesCsv(join(root, 'threads.csv'), [deep, ...small]);
}

function writePipeline(root: string, path: string): void {
  const pipeline = { data: { path, synthetic: true }, inputs: INPUTS, encoder: ENCODER, ngram: false };
  mkdirSync(join(root, 'pipelines'), { recursive: true });
  writeFileSync(join(root, 'pipelines/bench.yaml'), JSON.stringify(pipeline));
}
