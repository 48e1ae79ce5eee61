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

/** The first of the largest. */
export function argmax(values: readonly number[]): number {
  return values.reduce((best, value, i) => (value > values[best]! ? i : best), 0);
}

export function meanRow(rows: readonly (readonly number[])[]): number[] {
  return rows[0]!.map((_, column) => sum(rows, (row) => row[column]!) / rows.length);
}
