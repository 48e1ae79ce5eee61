import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { SPLITS } from '../splits.ts';

const count = z.int().nonnegative();

/** Totals for one input, from which Table 4 of Penzo et al. follows. */
const schema = z.object({
  splits: z.record(
    z.enum(SPLITS),
    z.object({
      items: count,
      tokens: count,
      /** Items that lost a claim or part of a text. */
      truncated: count,
      /** Claims dropped from the truncated items, in all. */
      claimsDropped: count,
      /** Claims that the truncated items had before, in all. */
      claimsBefore: count,
      /** Items in which a text was cut short. */
      shortened: count,
      /** Tokens of the context that the input is there to test: the texts beyond the parent, or else the parent's. */
      context: count.optional(),
      contextKept: count.optional(),
    }),
  ),
});

export type InputStatistics = z.infer<typeof schema>;
export const INPUT_STATISTICS: JsonArtifact<InputStatistics> = {
  kind: 'input-statistics',
  version: 1,
  schema,
};
