import type { evaluate } from '@threadwise/evaluate';
import type { characters, featurise, pool, sentences, tokenise } from '@threadwise/featurise';
import type { importPredictions, importVectors, ingest } from '@threadwise/ingest';
import type { report } from '@threadwise/report';
import type {
  bootstrapCurve,
  calibrateRun,
  crossValidate,
  embed,
  predict,
  predictNgram,
  predictRefit,
  refit,
  resample,
  select,
  train,
  trainNgram,
  trial,
} from '@threadwise/train';

export const STAGES = ['ingest', 'featurise', 'train', 'evaluate', 'report'] as const;
export type Stage = (typeof STAGES)[number];

/** The function that tasks/<kind>.ts serves. The build makes a program and a code digest of each file there. */
interface Tasks {
  ingest: typeof ingest;
  'import-predictions': typeof importPredictions;
  tokenise: typeof tokenise;
  featurise: typeof featurise;
  characters: typeof characters;
  pool: typeof pool;
  sentences: typeof sentences;
  'import-vectors': typeof importVectors;
  trial: typeof trial;
  select: typeof select;
  train: typeof train;
  'train-ngram': typeof trainNgram;
  predict: typeof predict;
  'predict-ngram': typeof predictNgram;
  embed: typeof embed;
  'cross-validate': typeof crossValidate;
  refit: typeof refit;
  'predict-refit': typeof predictRefit;
  calibrate: typeof calibrateRun;
  resample: typeof resample;
  'bootstrap-curve': typeof bootstrapCurve;
  evaluate: typeof evaluate;
  report: typeof report;
}

export type TaskKind = keyof Tasks;
export type SettingsOf<Kind extends TaskKind> = Parameters<Tasks[Kind]>[0];
export type InputsOf<Kind extends TaskKind> = Parameters<Tasks[Kind]>[1];

/** A heavy task runs an encoder: it takes the machine's cores or a GPU, and gigabytes of memory. */
export const TASK_KINDS: Record<TaskKind, { stage: Stage; heavy: boolean }> = {
  ingest: { stage: 'ingest', heavy: false },
  'import-predictions': { stage: 'ingest', heavy: false },
  tokenise: { stage: 'featurise', heavy: false },
  featurise: { stage: 'featurise', heavy: false },
  characters: { stage: 'featurise', heavy: false },
  pool: { stage: 'featurise', heavy: false },
  sentences: { stage: 'featurise', heavy: false },
  'import-vectors': { stage: 'featurise', heavy: false },
  trial: { stage: 'train', heavy: true },
  select: { stage: 'train', heavy: false },
  train: { stage: 'train', heavy: true },
  'train-ngram': { stage: 'train', heavy: false },
  predict: { stage: 'train', heavy: true },
  'predict-ngram': { stage: 'train', heavy: false },
  embed: { stage: 'train', heavy: true },
  'cross-validate': { stage: 'train', heavy: false },
  refit: { stage: 'train', heavy: false },
  'predict-refit': { stage: 'train', heavy: false },
  calibrate: { stage: 'train', heavy: false },
  resample: { stage: 'train', heavy: false },
  'bootstrap-curve': { stage: 'train', heavy: false },
  evaluate: { stage: 'evaluate', heavy: false },
  report: { stage: 'report', heavy: false },
};
