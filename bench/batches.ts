import { join } from 'node:path';
import type { EncoderFiles, Input } from '@threadwise/contracts';
import { createRenderer } from '@threadwise/featurise';
import { locateData, readData } from '@threadwise/ingest';
import { createRandom } from '@threadwise/random';
import { generateDebates, writeDebatesCsv } from '@threadwise/synthetic';
import type { Example } from '../packages/train/src/dataset.ts';

/** Writes debates whose chains are about as long as RumourEval's, and gives their path. */
export async function generatedData(folder: string): Promise<string> {
  const path = join(folder, 'debates.csv');
  const shape = { replies: 14, maxDepth: 8, sentences: 2 };
  await writeDebatesCsv(path, generateDebates({ threads: 300, seed: 1, planted: true, ...shape }));
  return path;
}

/** The training split as the model reads it, in a fixed random order. */
export async function trainingExamples(path: string, encoder: EncoderFiles, input: Input) {
  const { splits } = await readData(await locateData({ path }));
  const render = await createRenderer(encoder, { input, control: null, maxTokens: 512 });
  const items = [...(await render(splits.train, 'train'))];
  const examples = items.map(({ tokens, label }): Example => ({ tokens, label }));
  return createRandom('benchmark').shuffle(examples);
}
