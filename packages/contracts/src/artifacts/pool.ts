/**
 * What cross-validated systems read. The "development" items are the training and validation splits together. Each
 * table is a column or two in a file of its own, and the files of a part line up row by row. So a task is given
 * only what it needs: no fit sees an id, and only the resamples see a test label.
 */
import type { ParquetTable, TokenTable } from '../format.ts';
import type { Sighting } from './seen.ts';

export const POOL_PARTS = ['development', 'test'] as const;
export type PoolPart = (typeof POOL_PARTS)[number];

export const POOL_IDS: ParquetTable<{ id: string }> = {
  kind: 'pool-ids',
  version: 1,
  columns: { id: 'text' },
};

export const POOL_TEXTS: ParquetTable<{ text: string }> = {
  kind: 'pool-texts',
  version: 1,
  columns: { text: 'text' },
};

/** Each text as an encoder reads it, with its special tokens. */
export const SENTENCES: TokenTable<'text'> = { kind: 'sentences', version: 1, column: 'text' };

export interface Grouped {
  label: string;
  /** Items of one group of threads have one number, and are never parted. */
  group: number;
}

/** Of the development items. One is seen if it copies a text of another fold. */
export const FOLDS: ParquetTable<Grouped & Sighting & { fold: number }> = {
  kind: 'folds',
  version: 2,
  columns: { label: 'text', group: 'integer', fold: 'integer', seen: 'text?' },
};

/** Of the development items, and then of the test items. */
export const GROUPS: ParquetTable<Grouped> = {
  kind: 'groups',
  version: 1,
  columns: { label: 'text', group: 'integer' },
};
