import * as z from 'zod';
import { defaultGrid, MODEL_NAMES, MODELS } from '../models.ts';
import { distinct } from './distinct.ts';
import { trainSettingsSchema } from './train-settings.ts';

const { alpha } = trainSettingsSchema.shape;

const axes = MODEL_NAMES.flatMap((model) => Object.entries(MODELS[model].grid ?? {}));

/** The settings that a system's `grid` can list, of all kinds of model. */
export const gridSchema = z.strictObject(
  Object.fromEntries(
    axes.map(([key, [value, , meaning]]) => {
      const models = MODEL_NAMES.filter((model) => key in defaultGrid(model)).join(', ');
      return [key, distinct(value).min(1).optional().describe(`${models}: ${meaning}`)];
    }),
  ),
);

const systems = distinct(z.string())
  .min(1)
  .optional()
  .describe('The names of cross-validated systems that are not fine-tuned; all of them unless set.');

/** The pipeline file's keys for the protocol of Ferreira and Vlachos. */
export const crossValidationKeys = {
  crossValidation: z
    .strictObject({
      folds: z.int().min(2).max(100).default(5).describe('How many folds.'),
      seed: z.int().default(0).describe('Another seed gives other folds, resamples and draws.'),
    })
    .prefault({})
    .describe(
      'The folds of `protocol: cross-validation`, which are whole threads of training and validation together.',
    ),
  resamples: z
    .strictObject({
      systems,
      rounds: z.int().min(2).max(1000).default(30).describe('How many splits, which all the systems share.'),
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
