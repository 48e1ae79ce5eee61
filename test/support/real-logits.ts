import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Device } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { createScorer } from '@threadwise/models';
import { withFormulaHead } from './formula-head.ts';
import { errors } from './reference-runs.ts';

/** The largest difference between a real encoder's logits under the formula head, and those of transformers. */
export async function errorOfReal(name: string, device: Device): Promise<number> {
  const path = join(import.meta.dirname, '../reference/training', `${name.split('/')[1]!}.json`);
  const expected = JSON.parse(readFileSync(path, 'utf8')) as { sequences: number[][]; logits: number[][] };
  const files = await resolveEncoder(name, { base: import.meta.dirname });
  const { model, weights } = await withFormulaHead(files, { output: 'logits', pooling: 'first' });
  const scorer = await createScorer(model, weights, { device });
  const logits = await scorer
    .logits(
      weights,
      expected.sequences.map((tokens) => Int32Array.from(tokens)),
    )
    .finally(scorer.release);
  return Math.max(...errors(logits.flat(), expected.logits.flat()));
}
