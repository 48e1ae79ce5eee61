/** `base` with each combination of the axes' values. The last axis changes fastest. */
export function gridPoints<Point extends object>(
  base: Point,
  axes: readonly [key: string, values: readonly unknown[]][],
): Point[] {
  return axes.reduce(
    (points, [key, values]) => points.flatMap((point) => values.map((value) => ({ ...point, [key]: value }))),
    [base],
  );
}
