import { join } from 'node:path';
import { PREDICTIONS, writeParquet } from '@threadwise/contracts';
import { argmax } from './dataset.ts';

export interface PredictInputs {
  /** model.json */
  model: string;
  /** model.safetensors */
  weights: string;
  queries: string;
}

export function writePredictions(
  out: string,
  ids: readonly string[],
  classes: readonly string[],
  probabilities: readonly number[][],
): Promise<void> {
  const rows = probabilities.map((row, i) => ({
    id: ids[i]!,
    label: classes[argmax(row)]!,
    probabilities: row,
  }));
  return writeParquet(join(out, 'predictions.parquet'), PREDICTIONS, rows);
}
