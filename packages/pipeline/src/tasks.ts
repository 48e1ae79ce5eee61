import { MODEL_NAMES, type ModelName, MODELS, POOL_PARTS, SPLITS } from '@threadwise/contracts';

export const STAGES = ['ingest', 'featurise', 'train', 'evaluate', 'report'] as const;

export type Stage = (typeof STAGES)[number];

interface Stages {
  ingest: typeof import('@threadwise/ingest');
  featurise: typeof import('@threadwise/featurise');
  train: typeof import('@threadwise/train');
  evaluate: typeof import('@threadwise/evaluate');
  report: typeof import('@threadwise/report');
}

/**
 * - text: holds message text, or enough to rebuild it, and leaves only with `push --text`.
 * - open: holds none.
 * - raw: open, but not laid out in artifacts/. Class weights have shifted these probabilities.
 * - weights: open from a fine-tuned encoder. Any other model's may hold its vocabulary.
 */
export type Content = 'text' | 'open' | 'raw' | 'weights';

/** All that the build, the runner and Nx know of a kind of task. */
export interface Declaration {
  stage: Stage;
  /** The package and the name of its function. */
  run: { [P in keyof Stages]: readonly [P, keyof Stages[P]] }[keyof Stages];
  /** For a function of a kind of model: the kinds that get a program. The settings name one, as `model`. */
  models?: readonly ModelName[];
  /** Every file that it writes. Only these cross to or from a remote. Null if each workspace makes its own. */
  outputs: Record<string, Content> | null;
  /** `plan` and `pull` may run it, to learn the keys of the tasks that follow. So they may any task before training. */
  cheap?: true;
  /** It runs beside others, as all of the train stage does. Nothing but their like may read it within its stage. */
  beside?: true;
  /** It runs an encoder, as any task of a fine-tuned model does. */
  heavy?: true;
  /** It learns from labels. If it is heavy, it keeps a checkpoint. */
  fits?: true;
}

const each = (parts: readonly string[], ...names: string[]) =>
  Object.fromEntries(
    names.flatMap((name) => parts.map((part) => [name.replace('*', part), 'text' as const])),
  );

const ALL = MODEL_NAMES;
const FINE_TUNED = ALL.filter((model) => MODELS[model].reads === 'tokens');
const QUICK = ALL.filter((model) => !FINE_TUNED.includes(model));
const RUN = {
  'held-out.parquet': 'raw',
  'history.json': 'open',
  'model.json': 'open',
  'model.safetensors': 'weights',
} as const;
const CHOSEN = { 'choice.json': 'open', 'grid.json': 'open', 'held-out.parquet': 'raw' } as const;
const HOLD_OUT = {
  stage: 'train',
  run: ['train', 'holdOut'],
  models: ALL,
  outputs: RUN,
  fits: true,
} as const;
const PREDICT = {
  stage: 'train',
  run: ['train', 'predict'],
  models: ALL,
  outputs: { 'predictions.parquet': 'raw' },
} as const;

/** The names are public: they stand in ids, manifests and the records of a remote. */
const DECLARED = {
  ingest: {
    stage: 'ingest',
    run: ['ingest', 'ingest'],
    outputs: {
      ...each(SPLITS, 'messages.*.parquet', 'items.*.parquet'),
      'scored.validation.parquet': 'text',
      'seen.test.parquet': 'text',
      'threads.parquet': 'text',
      'summary.json': 'open',
      'labelling.json': 'open',
    },
  },
  'import-predictions': {
    stage: 'ingest',
    run: ['ingest', 'importPredictions'],
    outputs: { 'predictions.parquet': 'open' },
  },
  tokenise: { stage: 'featurise', run: ['featurise', 'tokenise'], outputs: each(SPLITS, 'tokens.*.arrow') },
  featurise: {
    stage: 'featurise',
    run: ['featurise', 'featurise'],
    beside: true,
    outputs: { ...each(SPLITS, '*.arrow', 'rendered.*.parquet', 'ids.*.parquet'), 'statistics.json': 'open' },
  },
  characters: {
    stage: 'featurise',
    run: ['featurise', 'characters'],
    outputs: { ...each(SPLITS, '*.arrow', 'ids.*.parquet'), 'statistics.json': 'open' },
  },
  structure: {
    stage: 'featurise',
    run: ['featurise', 'structure'],
    outputs: { ...each(SPLITS, '*.arrow', 'ids.*.parquet'), 'statistics.json': 'open' },
  },
  pool: {
    stage: 'featurise',
    run: ['featurise', 'pool'],
    outputs: {
      ...each(POOL_PARTS, 'ids.*.parquet', 'texts.*.parquet'),
      'folds.parquet': 'open',
      'groups.parquet': 'open',
      'statistics.json': 'open',
    },
  },
  gather: {
    stage: 'featurise',
    run: ['featurise', 'gather'],
    outputs: { 'development.arrow': 'text' },
    beside: true,
  },
  sentences: { stage: 'featurise', run: ['featurise', 'sentences'], outputs: { 'sentences.arrow': 'text' } },
  // Much of a text can be recovered from its vector.
  'import-vectors': {
    stage: 'featurise',
    run: ['ingest', 'importVectors'],
    outputs: each(POOL_PARTS, '*.arrow'),
  },
  embed: { stage: 'train', run: ['train', 'embed'], outputs: { 'vectors.arrow': 'text' }, heavy: true },
  trial: {
    stage: 'train',
    run: ['train', 'trial'],
    models: FINE_TUNED,
    outputs: { 'history.json': 'open' },
    fits: true,
  },
  select: { stage: 'train', run: ['train', 'select'], outputs: { 'selection.json': 'open' }, cheap: true },
  train: HOLD_OUT,
  'train-ngram': HOLD_OUT,
  'cross-validate': {
    stage: 'train',
    run: ['train', 'crossValidate'],
    models: QUICK,
    outputs: CHOSEN,
    fits: true,
  },
  fold: {
    stage: 'train',
    run: ['train', 'fold'],
    models: FINE_TUNED,
    outputs: { 'history.json': 'open', 'held-out.parquet': 'raw' },
    fits: true,
  },
  'join-folds': { stage: 'train', run: ['train', 'joinFolds'], outputs: CHOSEN },
  refit: { stage: 'train', run: ['train', 'refit'], models: ALL, outputs: RUN, fits: true },
  predict: PREDICT,
  'predict-ngram': PREDICT,
  'predict-refit': PREDICT,
  combine: {
    stage: 'train',
    run: ['train', 'combineRuns'],
    outputs: RUN,
  },
  'predict-combined': { stage: 'train', run: ['train', 'predictCombined'], outputs: PREDICT.outputs },
  // It puts the ids of held-out items beside their true labels.
  calibrate: { stage: 'train', run: ['train', 'calibrateRun'], outputs: null },
  resample: {
    stage: 'train',
    run: ['train', 'resample'],
    models: QUICK,
    outputs: { 'resamples.json': 'open' },
  },
  'bootstrap-curve': {
    stage: 'train',
    run: ['train', 'bootstrapCurve'],
    models: QUICK,
    outputs: { 'draws.json': 'open' },
  },
  evaluate: {
    stage: 'evaluate',
    run: ['evaluate', 'evaluate'],
    outputs: { 'results.json': 'open', 'examples.json': 'text' },
  },
  // A browser runs its scripts.
  report: { stage: 'report', run: ['report', 'report'], outputs: null },
} as const satisfies Record<string, Declaration>;

export type TaskKind = keyof typeof DECLARED;

export const TASK_KINDS: Record<TaskKind, Declaration> = DECLARED;

type Exported<Run> = Run extends readonly [infer P extends keyof Stages, infer Name]
  ? Stages[P][Name & keyof Stages[P]]
  : never;
type Arguments<F> = F extends (kind: never) => (...rest: infer A) => unknown
  ? A
  : F extends (...rest: infer A) => unknown
    ? A
    : never;

export type SettingsOf<Kind extends TaskKind> = Arguments<Exported<(typeof DECLARED)[Kind]['run']>>[0];
export type InputsOf<Kind extends TaskKind> = Arguments<Exported<(typeof DECLARED)[Kind]['run']>>[1];

/** Of a node of the graph, or of a record's ingredients. */
type Described = { kind: string; settings: unknown };

export function modelOf({ settings }: Described): ModelName | undefined {
  return (settings as { model?: ModelName }).model;
}

export function isFineTuned(model: string | undefined): boolean {
  return FINE_TUNED.some((name) => name === model);
}

/** It takes the machine's cores or a GPU, and gigabytes of memory. */
export function isHeavy(task: Described): boolean {
  return TASK_KINDS[task.kind as TaskKind].heavy ?? isFineTuned(modelOf(task));
}

export function fineTunes(task: Described): boolean {
  return isHeavy(task) && TASK_KINDS[task.kind as TaskKind].fits === true;
}

export function isCheap({ kind }: { kind: TaskKind }): boolean {
  const { stage, cheap } = TASK_KINDS[kind];
  return cheap ?? STAGES.indexOf(stage) < STAGES.indexOf('train');
}
