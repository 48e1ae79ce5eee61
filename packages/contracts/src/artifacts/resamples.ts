import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';

/** One system, with its chosen settings, fitted and scored on fresh splits of all the labelled items. */
const schema = z.object({
  resamples: z.array(
    z.object({
      /** Counted from 0. Every system gets the same split in a round. */
      round: z.int().nonnegative(),
      /** The task's score on the items that the round held out. */
      score: z.number(),
    }),
  ),
});

export type Resamples = z.infer<typeof schema>;
export const RESAMPLES: JsonArtifact<Resamples> = { kind: 'resamples', version: 1, schema };
