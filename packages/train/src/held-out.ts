import { join } from 'node:path';
import { HELD_OUT_ROWS, writeParquet } from '@threadwise/contracts';

/** `kept` are the rows to write; by default all. */
export function writeHeldOut(
  out: string,
  truth: readonly string[],
  probabilities: readonly number[][],
  kept = [...truth.keys()],
): Promise<void> {
  const rows = kept.map((row) => ({ truth: truth[row]!, probabilities: probabilities[row]!, row }));
  return writeParquet(join(out, 'held-out.parquet'), HELD_OUT_ROWS, rows);
}
