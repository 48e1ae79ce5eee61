/** Compressed sparse rows: row `i` has `values[at]` in column `columns[at]`, for `at` in `offsets[i] .. offsets[i + 1]`. */
export interface SparseMatrix {
  width: number;
  offsets: Int32Array;
  columns: Int32Array;
  values: Float32Array;
}

/** A row for each of `items`, whose entries `fill` adds. Entries in one column count as their sum. */
export function sparseRows<Item>(
  width: number,
  items: readonly Item[],
  fill: (item: Item, add: (column: number, value: number) => void) => void,
): SparseMatrix {
  const offsets = new Int32Array(items.length + 1);
  const columns: number[] = [];
  const values: number[] = [];
  items.forEach((item, i) => {
    fill(item, (column, value) => {
      columns.push(column);
      values.push(value);
    });
    offsets[i + 1] = columns.length;
  });
  return { width, offsets, columns: new Int32Array(columns), values: new Float32Array(values) };
}

/** Row `i` times the `width` weights from `base` on, plus the intercept that follows them. */
export function rowTimes(matrix: SparseMatrix, i: number, weights: Float64Array, base: number): number {
  const { width, offsets, columns, values } = matrix;
  let sum = weights[base + width]!;
  for (let at = offsets[i]!, end = offsets[i + 1]!; at < end; at++) {
    sum += weights[base + columns[at]!]! * values[at]!;
  }
  return sum;
}
