import type { ParquetTable } from '../format.ts';

/** An item as the model reads it, for people to look at. */
export interface Rendered {
  id: string;
  label: string;
  text: string;
  tokenCount: number;
}

export const RENDERED: ParquetTable<Rendered> = {
  kind: 'rendered',
  version: 1,
  columns: { id: 'text', label: 'text', text: 'text', tokenCount: 'integer' },
};
