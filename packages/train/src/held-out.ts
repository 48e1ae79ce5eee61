import { join } from 'node:path';
import { HELD_OUT, writeParquet } from '@threadwise/contracts';

export function writeHeldOut(
  out: string,
  truth: readonly string[],
  probabilities: readonly number[][],
): Promise<void> {
  const rows = probabilities.map((row, i) => ({ truth: truth[i]!, probabilities: row }));
  return writeParquet(join(out, 'held-out.parquet'), HELD_OUT, rows);
}
