import { join } from 'node:path';
import type { EncoderFiles, Input } from '@threadwise/contracts';
import { createRenderer } from '@threadwise/featurise';
import { readData } from '@threadwise/ingest';
import { createRandom } from '@threadwise/random';
import { locateData } from '@threadwise/readers';
import { generateDebates, writeDebatesCsv } from '@threadwise/synthetic';
import type { Workload } from './workload.ts';

/** Writes debates whose chains are about as long as RumourEval's, and gives their path. */
export async function generatedData(folder: string): Promise<string> {
  const path = join(folder, 'debates.csv');
  const shape = { replies: 14, maxDepth: 8, sentences: 2 };
  await writeDebatesCsv(path, generateDebates({ threads: 300, seed: 1, planted: true, ...shape }));
  return path;
}

/** The training split's chains, in a fixed random order. */
export async function trainingExamples(
  path: string,
  encoder: EncoderFiles,
  input: Input = 'tc+u+t',
): Promise<Pick<Workload, 'classes' | 'examples'>> {
  const { splits } = await readData(await locateData({ path }));
  const render = await createRenderer(encoder, { input, control: null, maxTokens: 512 });
  const examples = Array.from(await render(splits.train, 'train'), ({ tokens, label }) => ({
    tokens: [...tokens],
    label,
  }));
  return {
    classes: [...new Set(examples.map(({ label }) => label))],
    examples: createRandom('benchmark').shuffle(examples),
  };
}
