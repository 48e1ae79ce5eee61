import * as z from 'zod';
import { distinct } from './distinct.ts';
import { trainSettingsSchema } from './train-settings.ts';

const { alpha, secondAlpha } = trainSettingsSchema.shape;
const values = <Value extends z.ZodType>(value: Value, meaning: string) =>
  distinct(value).min(1).optional().describe(meaning);

/** The settings that cross-validation can choose among, of all three models. */
export const gridSchema = z.strictObject({
  c: values(z.number().positive(), 'logistic: the inverse strength of the penalty.'),
  penalty: values(z.enum(['l1', 'l2']), 'logistic: the norm of the weights that is penalised.'),
  dimension: values(z.int().min(1).max(10_000), 'fasttext: the length of a word vector.'),
  wordNgrams: values(z.int().min(1).max(10), 'fasttext: the longest run of words that has a vector.'),
  epochs: values(z.int().positive(), 'fasttext: passes over the training items.'),
  learningRate: values(z.number().positive(), 'fasttext: the first rate, which falls to 0.'),
  alpha: values(alpha, 'mtl: the weight of the cross-label dependency loss. 0 leaves it out.'),
  secondAlpha: values(secondAlpha, "mtl: the second target's alpha; null gives it the first's."),
});

export type Grid = z.infer<typeof gridSchema>;

/** The cross-validated models, each with its keys of `grid`. The defaults are those of Ferreira and Vlachos. */
export const GRIDS = {
  logistic: { c: [0.001, 0.01, 0.1, 1, 10], penalty: ['l1', 'l2'] },
  fasttext: { dimension: [300, 512, 1024], wordNgrams: [1, 2], epochs: [100], learningRate: [0.1] },
  mtl: { alpha: [0], secondAlpha: [null] },
} as const;

export type CrossValidatedModel = keyof typeof GRIDS;

const systems = distinct(z.string())
  .min(1)
  .optional()
  .describe('The names of cross-validated systems; all of them unless set.');

/** The pipeline file's keys for the protocol of Ferreira and Vlachos. */
export const crossValidationKeys = {
  crossValidation: z
    .strictObject({
      folds: z.int().min(2).max(100).default(5),
      seed: z.int().default(0).describe('Another seed gives other folds, resamples and draws.'),
    })
    .prefault({})
    .describe('How logistic, fasttext and mtl systems are tuned, on training and validation together.'),
  resamples: z
    .strictObject({
      systems,
      rounds: z.int().min(2).max(1000).default(30),
      trainShare: z.number().gt(0).lt(1).default(0.7).describe('Of the items with each label set.'),
    })
    .optional()
    .describe("Fits systems again on fresh splits of all the items, for Welch's test."),
  bootstrapCurve: z
    .strictObject({
      systems,
      rounds: z.int().min(1).max(1000).default(10).describe('Draws at each share.'),
      shares: distinct(z.number().positive().max(1))
        .min(2)
        .default([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
        .describe('Of the training and validation items with each label set.'),
      alpha: alpha.optional().describe('Replaces the chosen alphas of each system whose `grid` lists alpha.'),
    })
    .optional()
    .describe('Learning curves from fresh draws, with the settings that were chosen on all the data.'),
};
