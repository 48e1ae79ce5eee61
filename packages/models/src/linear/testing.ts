/** It is NaN, which no bound admits, if a value is missing. */
export function largestDifference(found: readonly number[][], expected: readonly number[][]): number {
  return Math.max(...expected.flatMap((row, i) => row.map((value, k) => Math.abs(found[i]![k]! - value))));
}
