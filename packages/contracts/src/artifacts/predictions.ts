import type { ParquetTable } from '../format.ts';

export interface Prediction {
  id: string;
  label: string;
  /** One for each column of the model's space: its own, until `calibrate`. Empty in predictions made elsewhere. */
  probabilities: number[];
}

export const PREDICTIONS: ParquetTable<Prediction> = {
  kind: 'predictions',
  version: 1,
  columns: { id: 'text', label: 'text', probabilities: 'numbers' },
};
