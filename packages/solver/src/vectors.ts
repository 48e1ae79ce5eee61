/** The solvers' inner loops, over `length` values from given places. V8 does not unroll, so these take four a turn. */

export function dot(a: Float64Array, b: Float64Array, aAt = 0, bAt = 0, length = a.length): number {
  const end = aAt + length;
  let sum = 0;
  let i = aAt;
  let j = bAt;
  for (; i + 3 < end; i += 4, j += 4) {
    sum += a[i]! * b[j]! + a[i + 1]! * b[j + 1]! + (a[i + 2]! * b[j + 2]! + a[i + 3]! * b[j + 3]!);
  }
  for (; i < end; i++, j++) sum += a[i]! * b[j]!;
  return sum;
}

/** a += scale · b */
export function addScaled(
  a: Float64Array,
  scale: number,
  b: Float64Array,
  aAt = 0,
  bAt = 0,
  length = a.length,
): void {
  const end = aAt + length;
  let i = aAt;
  let j = bAt;
  for (; i + 3 < end; i += 4, j += 4) {
    a[i]! += scale * b[j]!;
    a[i + 1]! += scale * b[j + 1]!;
    a[i + 2]! += scale * b[j + 2]!;
    a[i + 3]! += scale * b[j + 3]!;
  }
  for (; i < end; i++, j++) a[i]! += scale * b[j]!;
}
