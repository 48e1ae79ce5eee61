import * as z from 'zod';
import { trainSettingsSchema } from './settings/train-settings.ts';

/** How a system's settings are chosen: on the validation split, or on folds of training and validation together. */
export const PROTOCOLS = ['holdout', 'cross-validation'] as const;

export type Protocol = (typeof PROTOCOLS)[number];

/** One key of a system's `grid`. */
type Axis = [value: z.ZodType<string | number | null>, defaults: (string | number | null)[], meaning: string];

/** What a pipeline knows of a kind of model. Its code is the file of the same name in models/src/kinds. */
export interface ModelTraits {
  /** As a sentence calls it. */
  what: string;
  /** An input's tokens, the code points of the target's text, a sentence vector of it, or its chain's STRUCTURE_FEATURES. */
  reads: 'tokens' | 'characters' | 'vectors' | 'structure';
  /** What a model that reads no encoder makes of its rows, for the report. */
  sees?: string;
  /** Unless the pipeline sets one. */
  protocol: Protocol;
  grid?: Record<string, Axis>;
  /** "fixed" when absent. */
  thresholds?: 'shared';
  /** It draws no random number, and so has one run and no seed. */
  deterministic?: true;
  /** Its loss gives every class the same weight, which calibration undoes. */
  balanced?: true;
}

const c = (...defaults: number[]): Axis => [
  z.number().positive(),
  defaults,
  'the inverse strength of the penalty.',
];
const { alpha, secondAlpha } = trainSettingsSchema.shape;

/** The grids of logistic, fasttext and mtl are those of Ferreira and Vlachos. */
const TRAITS = {
  encoder: { what: 'a fine-tuned encoder', reads: 'tokens', protocol: 'holdout' },
  ngram: {
    what: 'a logistic regression on character n-grams',
    reads: 'characters',
    sees: "the message's character n-grams",
    protocol: 'holdout',
    grid: { c: c(0.1, 0.3, 1, 3, 10, 30) },
    thresholds: 'shared',
    deterministic: true,
    balanced: true,
  },
  structure: {
    what: "a logistic regression on the chain's structure",
    reads: 'structure',
    sees: 'who answers whom in the chain, and when; no text',
    protocol: 'holdout',
    grid: { c: c(0.01, 0.1, 1) },
    thresholds: 'shared',
    deterministic: true,
    balanced: true,
  },
  logistic: {
    what: 'a logistic regression on words',
    reads: 'characters',
    sees: "the message's linguistic features and frequent word n-grams",
    protocol: 'cross-validation',
    grid: {
      c: c(0.001, 0.01, 0.1, 1, 10),
      penalty: [z.enum(['l1', 'l2']), ['l1', 'l2'], 'the norm of the weights that is penalised.'],
    },
    deterministic: true,
    balanced: true,
  },
  fasttext: {
    what: 'a fastText model',
    reads: 'characters',
    sees: "the message's words and word n-grams",
    protocol: 'cross-validation',
    grid: {
      dimension: [z.int().min(1).max(10_000), [300, 512, 1024], 'the length of a word vector.'],
      wordNgrams: [z.int().min(1).max(10), [1, 2], 'the longest run of words that has a vector.'],
      epochs: [z.int().positive(), [100], 'passes over the training items.'],
      learningRate: [z.number().positive(), [0.1], 'the first rate, which falls to 0.'],
    },
  },
  mtl: {
    what: 'an MTL net',
    reads: 'vectors',
    protocol: 'cross-validation',
    grid: {
      alpha: [alpha, [0], 'the weight of the cross-label dependency loss. 0 leaves it out.'],
      secondAlpha: [secondAlpha, [null], "the second target's alpha; null gives it the first's."],
    },
  },
} satisfies Record<string, ModelTraits>;

export type ModelName = keyof typeof TRAITS;

export const MODELS: Record<ModelName, ModelTraits> = TRAITS;

export const MODEL_NAMES = Object.keys(MODELS) as ModelName[];

/** What can predict: a kind of model, or a system that is made of others. */
export const SYSTEM_KINDS = [...MODEL_NAMES, 'combined'] as const;

export type SystemKind = (typeof SYSTEM_KINDS)[number];

/** Each key of a kind's grid, with the values that are tried unless a system lists its own. */
export function defaultGrid(model: ModelName): Record<string, Axis[1]> {
  return Object.fromEntries(
    Object.entries(MODELS[model].grid ?? {}).map(([key, [, values]]) => [key, values]),
  );
}

/** Of a member's runs, those that a combined system's run with this seed is made of. */
export function runsFor<Run>(
  seed: number | null,
  runs: readonly Run[],
  seedOf: (run: Run, place: number) => number | null,
): Run[] {
  return runs.filter((run, place) => seed === null || (seedOf(run, place) ?? seed) === seed);
}

export function readsOf(kind: SystemKind): ModelTraits['reads'] | null {
  return kind === 'combined' ? null : MODELS[kind].reads;
}
