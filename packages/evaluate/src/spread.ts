import type { Spread } from '@threadwise/contracts';
import { mean, sum } from '@threadwise/lists';

/** Σ (x - mean)² */
export function squaredDeviations(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values, (value) => (value - centre) ** 2);
}

/** The squared standard error of the mean. One value is taken as a constant. */
export function varianceOfMean(values: readonly number[]): number {
  const n = values.length;
  return n < 2 ? 0 : squaredDeviations(values) / (n - 1) / n;
}

/** The mean and sample standard deviation of one value or more. */
export function spread(values: readonly number[]): Spread {
  const n = values.length;
  return { mean: mean(values), sd: n < 2 ? 0 : Math.sqrt(squaredDeviations(values) / (n - 1)), n };
}

export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}
