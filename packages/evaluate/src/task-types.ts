import type { Control, Evaluation, Input, Search } from '@threadwise/contracts';

/** A row of the results, or a point of a learning curve. The dummies are added by the task. */
export interface SystemSettings {
  name: string;
  model: 'encoder' | 'ngram' | 'external';
  /** Null unless the model is an encoder. */
  input: Input | null;
  control: Control | null;
  /** The same name for the same files, and never a path; null unless the model is an encoder. */
  encoder: string | null;
  /** The longest input, within the encoder's own limit; null unless the model is an encoder. */
  maxTokens: number | null;
  /** What its settings were tuned over; null if none was. */
  search: Search | null;
  /** Of the training split; 1 is all of it. */
  trainShare: number;
  /** The name of the learning curve that it is a point of. A point with a share of 1 is a row as well. */
  curve: string | null;
}

export interface EvaluateSettings extends Evaluation {
  systems: SystemSettings[];
  /** Whether examples.json holds message text. */
  includeText: boolean;
}

export interface SystemInputs {
  /** statistics.json; absent for predictions made elsewhere. */
  statistics?: string;
  /** Each trial's history.json; empty without a search. */
  trials: string[];
  /** history.json, absent for predictions made elsewhere, and predictions.parquet. */
  runs: { history?: string; predictions: string }[];
}

export interface EvaluateInputs {
  /** summary.json */
  summary: string;
  /** messages.test.parquet */
  messages: string;
  /** items.test.parquet */
  items: string;
  /** In the order of the settings' systems. */
  systems: SystemInputs[];
}
