import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';

/** How a run or trial went, from the training and validation splits alone. Scores are on a scale of 0 to 100. */
export const historySchema = z.object({
  seed: z.int(),
  /** The settings in force, with "auto" resolved. For the n-gram model, its chosen `c`. */
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
  /** Empty for a model that is not trained in epochs. */
  epochs: z.array(
    z.object({
      steps: z.int().nonnegative(),
      trainLoss: z.number(),
      validationLoss: z.number(),
      validationScore: z.number(),
    }),
  ),
  /** The epoch whose weights were kept, counted from 1. */
  bestEpoch: z.int().nullable(),
  /** Of the kept weights. Trials, runs and systems are ranked by it. */
  validationScore: z.number(),
  /** Of a combined system: each member's. */
  weights: z.array(z.number()).optional(),
});

export type History = z.infer<typeof historySchema>;
export const HISTORY: JsonArtifact<History> = { kind: 'history', version: 1, schema: historySchema };
