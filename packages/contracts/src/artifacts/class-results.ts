import * as z from 'zod';
import { operatingPointSchema } from '../settings/operating-points.ts';

const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() }).nullable();

/** Class by class, the test scores of the run that `predict` takes by default. They are from 0 to 100. */
export const classResultsSchema = z.object({
  system: z.string(),
  classes: z.array(
    z.object({
      /** As in a prediction's `probabilities`. */
      name: z.string(),
      items: z.int(),
      precision: z.number(),
      recall: z.number(),
      f1: z.number(),
      averagePrecision: z.number().nullable(),
      rocAuc: z.number().nullable(),
      /** As the threshold falls. A long curve is thinned. */
      curve: z.array(z.object({ recall: z.number(), precision: z.number() })),
    }),
  ),
  /** For each tenth of the scale that has any: the probabilities in it, of all classes, their mean, and how many came true. */
  reliability: z.array(z.object({ count: z.int(), stated: z.number(), observed: z.number() })),
  operatingPoints: z.array(
    operatingPointSchema.extend({
      test: z.object({ flagged: z.int(), precision: estimate, recall: estimate }).nullable(),
    }),
  ),
});

export type ClassResults = z.infer<typeof classResultsSchema>;
