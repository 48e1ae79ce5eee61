export function sum(values: readonly number[]): number;
export function sum<T>(values: readonly T[], of: (value: T) => number): number;
export function sum<T>(values: readonly T[], of: (value: T) => number = Number): number {
  return values.reduce((total, value) => total + of(value), 0);
}
