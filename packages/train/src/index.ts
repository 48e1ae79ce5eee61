export type { DatasetFiles } from './dataset.ts';
export type { RunInputs, RunSettings, TrialSettings } from './fine-tune.ts';
export * from './predict-ngram.ts';
export * from './predict.ts';
export * from './select.ts';
export * from './train-ngram.ts';
export * from './train.ts';
export * from './trial.ts';
export type { PredictInputs } from './write-predictions.ts';
