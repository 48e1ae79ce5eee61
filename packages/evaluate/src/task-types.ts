import type { Control, Evaluation, Input, OperatingTarget, Search, SystemKind } from '@threadwise/contracts';

/** A row of the results, or a point of a learning curve. The dummies are added by the task. */
export interface SystemSettings {
  name: string;
  model: SystemKind | 'external';
  /** Of a combined system: the names of the rows that it is made of. */
  members?: string[];
  /** Of one that has no run for each seed: whether no member takes a seed, or all their seeds are in that run. */
  oneRun?: 'deterministic' | 'ensemble';
  /** Null unless the model is an encoder. */
  input: Input | null;
  control: Control | null;
  /** The same name for the same files, and never a path; null unless it reads an encoder, tuned or frozen. */
  encoder: string | null;
  /** The longest input, within the encoder's own limit; null unless the model is an encoder. */
  maxTokens: number | null;
  /** What its settings were tuned over; null if none was. */
  search: Search | null;
  /** Given when its validation scores are means over this many folds, and not from the validation split. */
  folds?: number;
  /** Of the training split; 1 is all of it. */
  trainShare: number;
  /** The name of the learning curve that it is a point of. A point with a share of 1 is a row as well. */
  curve: string | null;
}

export interface EvaluateSettings extends Evaluation {
  systems: SystemSettings[];
  /** Whether examples.json holds message text. */
  includeText: boolean;
  operatingPoints?: OperatingTarget[];
  /** Given when each system is run on several subsets of the data, such as target pairs or domains. */
  subsets?: Subset[];
}

export interface Subset {
  name: string;
  /** Whether it counts towards the mean over subsets. At least one does. */
  inMean: boolean;
}

/** Predictions made elsewhere have neither `history` nor `saved`. */
interface RunInputs {
  /** predictions.parquet */
  predictions: string;
  /** history.json */
  history?: string;
  /** model.json and held-out.parquet, by which a run is calibrated, and runs are scored together. */
  saved?: { model: string; heldOut: string };
}

export interface SystemInputs {
  /** statistics.json of what it was trained on; needed for an encoder, and for a point of a learning curve. */
  statistics?: string;
  /** That of its input, if this is another. */
  truncation?: string;
  /** Each trial's history.json; empty without a search. */
  trials: string[];
  /** A file of GRID_SCORES, in place of `trials`. */
  grid?: string;
  /** folds.parquet, beside a grid. */
  folds?: string;
  runs: RunInputs[];
  /** The model.json of a structure model. */
  effects?: string;
  /** resamples.json */
  resamples?: string;
  /** draws.json */
  curveDraws?: string;
}

export interface EvaluateInputs {
  /** summary.json */
  summary: string;
  /** messages.test.parquet */
  messages: string;
  /** items.test.parquet */
  items: string;
  /** seen.test.parquet */
  sightings: string;
  /** In the order of the settings' systems. */
  systems: SystemInputs[];
}

/** In the order of the settings' subsets. */
export interface SubsetInputs {
  subsets: EvaluateInputs[];
}
