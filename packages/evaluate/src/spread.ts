import { type Spread, sum } from '@threadwise/contracts';

/** Sums offsets from the first value, so that equal values have exactly that mean, and no variance. */
export function mean(values: readonly number[]): number {
  const first = values[0]!;
  return first + sum(values, (value) => value - first) / values.length;
}

/** Σ (x - mean)² */
export function squaredDeviations(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values, (value) => (value - centre) ** 2);
}

/** The mean and sample standard deviation of one value or more. */
export function spread(values: readonly number[]): Spread {
  const n = values.length;
  return { mean: mean(values), sd: n < 2 ? 0 : Math.sqrt(squaredDeviations(values) / (n - 1)), n };
}

export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}
