import { join } from 'node:path';
import { decide, type LabelSpace, PREDICTIONS, writeParquet } from '@threadwise/contracts';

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
  space: LabelSpace,
  probabilities: readonly number[][],
): Promise<void> {
  const rows = probabilities.map((row, i) => ({
    id: ids[i]!,
    label: decide(space, row),
    probabilities: row,
  }));
  return writeParquet(join(out, 'predictions.parquet'), PREDICTIONS, rows);
}
