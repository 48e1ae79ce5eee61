import * as z from 'zod';
import { CONTROLS, inputSchema } from '../inputs.ts';
import { SYSTEM_KINDS } from '../models.ts';
import { SPLITS } from '../splits.ts';
import { byScore } from '../task-metrics.ts';
import { historySchema } from './history.ts';
import { structureEffectsSchema } from './structure-effects.ts';

// A row of results.json, and the small shapes that the rest of that file shares with it.

export const count = z.int().nonnegative();
export const { settings } = historySchema.shape;

/** The mean and sample standard deviation of `n` runs. With one run `sd` is 0, and means nothing. */
export const spread = z.object({ mean: z.number(), sd: z.number(), n: z.int().positive() });

/** [class][class]: test items, and the same as a percent of the items that have the row's class. */
export const classMatrix = z.object({
  items: z.array(z.array(z.number())),
  percent: z.array(z.array(z.number())),
});

const run = z.object({
  /** Null for a system without one. */
  seed: z.int().nullable(),
  /** Whether it is among the best on validation, over which the system's scores are taken. */
  reported: z.boolean(),
  score: z.number(),
  /** With the test items that training has seen; null if none was set aside. */
  allItemsScore: z.number().nullable(),
  validationScore: z.number().nullable(),
  /** The epoch whose weights were kept, counted from 1. */
  bestEpoch: z.int().nullable(),
  epochs: historySchema.shape.epochs,
});

/** The task's score of the mean probabilities of several runs. */
const ensemble = z.object({ score: z.number(), validationScore: z.number() });

/** Table 4 of Penzo et al. for one split. The means are over the truncated items; null when there are none. */
const truncation = z.object({
  items: count,
  truncated: count,
  percent: z.number(),
  meanClaimsDropped: z.number().nullable(),
  meanClaimsBefore: z.number().nullable(),
  /** Items in which a text was cut short. */
  shortened: count,
  /** The percent that was read of the texts beyond the parent, or else of the parent's. Null if there are none. */
  contextKept: z.number().nullable().default(null),
});

export const system = z.object({
  name: z.string(),
  /** Only a candidate can be the headline. */
  role: z.enum(['dummy', 'candidate', 'control', 'external']),
  model: z.enum(['majority', 'random', ...SYSTEM_KINDS, 'external']),
  input: inputSchema.nullable(),
  control: z.enum(CONTROLS).nullable(),
  /** Of a combined system: the rows that it is made of, each with the mean weight of its log-odds. */
  members: z
    .array(z.object({ name: z.string(), weight: z.number() }))
    .nullable()
    .default(null),
  /** Of a structure model. */
  effects: structureEffectsSchema.nullable().default(null),
  /** A hub name, or a folder's base name. Two systems have the same one exactly when the files are the same. */
  encoder: z.string().nullable(),
  /** Whether every run would give the same predictions, so that its one score is a constant to the tests. */
  deterministic: z.boolean(),
  /** The task's score, which `metric` names. Like those below, it is on test, over the reported runs. */
  score: spread,
  /** Null unless the task is multilabel. */
  jss: spread.nullable(),
  /** Null unless the task is multi-target. */
  targetF1: spread.nullable(),
  ...byScore(() => spread),
  /** In the order of `classes`. */
  classF1: z.array(spread),
  allRunsScore: spread,
  /** With the test items that training has seen; null if none was set aside. */
  allItemsScore: spread.nullable(),
  /** Over the reported runs; null for dummies and predictions made elsewhere. */
  validationScore: spread.nullable(),
  /** The folds behind its validation scores; null where they come from the validation split. */
  folds: count.nullable(),
  /** Of the reported runs; null unless there are several, and the system is a candidate under holdout. */
  ensemble: ensemble.nullable(),
  /**
   * Items with the row's true class that are given the column's: rightly on the diagonal, wrongly off it. A mean over
   * the reported runs.
   */
  confusion: classMatrix,
  /** Items predicted to have both classes, likewise. Null for a single-label task. */
  cooccurrence: classMatrix.nullable(),
  /** The settings that its runs were trained with, maxTokens included; empty for dummies and predictions made elsewhere. */
  settings,
  /** The search behind them, in the order run. Successive halving lists a grid point once a round. */
  trials: z.array(z.object({ settings, epochs: count, validationScore: z.number(), chosen: z.boolean() })),
  runs: z.array(run),
  /** Null for a system that is not an encoder. */
  truncation: z.record(z.enum(SPLITS), truncation).nullable(),
});

export type Spread = z.infer<typeof spread>;
export type ClassMatrix = z.infer<typeof classMatrix>;
export type Ensemble = z.infer<typeof ensemble>;
export type SystemResult = z.infer<typeof system>;
