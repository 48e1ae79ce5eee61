import type { Truncation } from '../inputs.ts';
import type { TrainSettings } from './train-settings.ts';

/** Sets of defaults for `train:`. docs/papers.md gives the reasons. */
export const RECIPES = {
  tuned: {
    learningRate: 'auto',
    headLearningRate: 'auto',
    headForm: 'linear',
    dropout: 0.1,
    encoderDropout: null,
    batchSize: 32,
    weightDecay: 0.01,
    clipNorm: 1,
    sampling: 'auto',
    maxEpochs: 4,
    patience: 2,
    selectBy: 'score',
    schedule: 'linear',
    warmup: 0.1,
    output: 'logits',
    pooling: 'target',
    head: 'relevance',
    alpha: 0,
    secondAlpha: null,
    thresholds: 'shared',
    precision: 'fp32',
    tokenBudget: 'auto',
  },
  paper: {
    learningRate: 7.5e-6,
    headLearningRate: null,
    headForm: 'mlp',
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
    pooling: 'first',
    head: 'relevance',
    alpha: 0,
    secondAlpha: null,
    thresholds: 'fixed',
    precision: 'fp32',
    tokenBudget: 'auto',
  },
} as const satisfies Record<string, TrainSettings>;

export type Recipe = keyof typeof RECIPES;

export function truncationOf(recipe: Recipe): Truncation {
  return recipe === 'paper' ? 'claims' : 'texts';
}
