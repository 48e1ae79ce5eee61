import { join } from 'node:path';
import {
  HELD_OUT_ROWS,
  type History,
  type ModelName,
  POOL_TEXTS,
  type TrainSettings,
} from '@threadwise/contracts';
import type { Row } from '@threadwise/models';
import { codePoints, readParquet, readSequences, readVectors, writeParquet } from '@threadwise/tables';

/** The file of what a model reads of some items: a table of tokens or code points, of texts, or of vectors. */
export type RowFile = { tokens: string } | { texts: string } | { vectors: string };

/** One point of a grid: all the settings of a fit. */
export type Point = History['settings'] & Pick<TrainSettings, 'head' | 'thresholds'>;

/** Each task of a model has it, and its program holds that kind alone. */
export interface OfModel {
  model: ModelName;
}

export async function readRows(file: RowFile): Promise<Row[]> {
  if ('tokens' in file) return readSequences(file.tokens);
  if ('vectors' in file) return readVectors(file.vectors);
  return (await readParquet(file.texts, POOL_TEXTS)).map(({ text }) => codePoints(text));
}

/** `probabilities` has gaps where an item was not held out. */
export function writeHeldOut(
  out: string,
  truth: readonly string[],
  probabilities: readonly number[][],
  kept = [...truth.keys()],
): Promise<void> {
  const rows = kept.map((row) => ({ truth: truth[row]!, probabilities: probabilities[row]!, row }));
  return writeParquet(join(out, 'held-out.parquet'), HELD_OUT_ROWS, rows);
}
