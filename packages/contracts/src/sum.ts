export function sum(values: readonly number[]): number;
export function sum<T>(values: readonly T[], of: (value: T) => number): number;
export function sum<T>(values: readonly T[], of: (value: T) => number = Number): number {
  return values.reduce((total, value) => total + of(value), 0);
}

/** Sums offsets from the first value, so that equal values have exactly that mean, and no variance. */
export function mean(values: readonly number[]): number {
  const first = values[0]!;
  return first + sum(values, (value) => value - first) / values.length;
}
