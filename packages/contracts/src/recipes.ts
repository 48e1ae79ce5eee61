import type { TrainSettings } from './train-settings.ts';

/** Sets of defaults for `train:`. docs/method.md gives the reasons. */
export const RECIPES = {
  tuned: {
    learningRate: 'auto',
    dropout: 0.1,
    encoderDropout: null,
    batchSize: 32,
    weightDecay: 0.01,
    clipNorm: 1,
    sampling: 'class-weighted',
    maxEpochs: 4,
    patience: 2,
    selectBy: 'score',
    schedule: 'linear',
    warmup: 0.1,
    output: 'logits',
    tokenBudget: 1024,
  },
  paper: {
    learningRate: 7.5e-6,
    dropout: 0.25,
    encoderDropout: null,
    batchSize: 32,
    weightDecay: 1e-4,
    clipNorm: 1,
    sampling: 'half',
    maxEpochs: null,
    patience: 2,
    selectBy: 'loss',
    schedule: 'constant',
    warmup: 0,
    output: 'double-softmax',
    tokenBudget: 1024,
  },
} as const satisfies Record<string, TrainSettings>;

export type Recipe = keyof typeof RECIPES;
