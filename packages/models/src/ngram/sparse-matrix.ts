/** Compressed sparse rows: row `i` has `values[at]` in column `columns[at]`, for `at` in `offsets[i] .. offsets[i + 1]`. */
export interface SparseMatrix {
  width: number;
  offsets: Int32Array;
  columns: Int32Array;
  values: Float32Array;
}
