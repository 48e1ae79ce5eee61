import type { Spread } from '@threadwise/contracts';
import { mean, sum } from '@threadwise/lists';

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
