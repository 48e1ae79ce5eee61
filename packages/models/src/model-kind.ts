import type { EncoderFiles, History, LabelSpace } from '@threadwise/contracts';
import type { Runtime } from './runtime.ts';

/** The whole border between a kind of model and all that trains, scores and serves it. */

/** What a model reads of one item: token ids, code points or a sentence vector, by its `reads` in MODELS. */
export type Row = Int32Array | Float32Array;

export interface Examples<R = Row> {
  rows: R[];
  labels: string[];
}

/** The paths of a pretrained encoder's files. */
export type Pretrained = Pick<EncoderFiles, 'config' | 'weights'>;

export interface Lesson<R = Row> {
  space: LabelSpace;
  train: Examples<R>;
  /** Under holdout, for a kind that stops early. It may hold labels that the space lacks. */
  validation?: Examples<R>;
  /** For a kind that reads tokens. */
  pretrained?: Pretrained;
  seed: number;
  /** Ends a run after this epoch, and leaves its schedule as it is. For successive halving. */
  stopAfter?: number | null;
}

/** Plain data, with all that it takes to predict. */
export interface FittedModel {
  space: LabelSpace;
}

export interface Fit<M = FittedModel> {
  model: M;
  /** From a kind that settles "auto", or trains in epochs. */
  history?: Pick<History, 'settings' | 'epochs' | 'bestEpoch'>;
  /** What `predict` gives for the validation items, if the fit knows that already. */
  validated?: number[][];
}

/** The paths of model.json and model.safetensors. */
export interface ModelFiles extends Record<'model' | 'weights', string> {
  /** For a model that stores only what it added to a frozen encoder. */
  pretrained?: Pretrained;
}

export interface ModelKind<R = Row, Settings = unknown, M extends FittedModel = FittedModel> {
  /** A model for each point of a grid, in order. A kind may share work between them. */
  fit(lesson: Lesson<R>, points: Settings[], runtime: Runtime): Iterable<Fit<M>> | AsyncIterable<Fit<M>>;
  /** Each row's probability in each column of the model's space, before calibration. */
  predict(model: M, rows: R[], runtime: Runtime): number[][] | Promise<number[][]>;
  /** Writes model.json, which holds the space and no text, and model.safetensors. */
  save(model: M, folder: string): Promise<void>;
  load(files: ModelFiles): Promise<M>;
}
