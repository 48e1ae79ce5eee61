import type { ParquetTable } from '../format.ts';

/** What a model made of an item that it was not trained on: one of validation, or of the fold left out. */
export interface HeldOutItem {
  /** The true label. There is no id, since none reaches training. */
  truth: string;
  /** One for each column of the model's space. */
  probabilities: number[];
}

export const HELD_OUT: ParquetTable<HeldOutItem> = {
  kind: 'held-out',
  version: 1,
  columns: { truth: 'text', probabilities: 'numbers' },
};

/** The same, with each item's row in the table that it came from, by which its id is found. 0.1.0 wrote none. */
export const HELD_OUT_ROWS: ParquetTable<HeldOutItem & { row: number }> = {
  ...HELD_OUT,
  columns: { ...HELD_OUT.columns, row: 'integer' },
};
