import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';

/**
 * One system, with its chosen settings, fitted on fresh draws from the development items. It holds predictions and
 * no score, so that a corrected test label refits nothing.
 */
const schema = z.object({
  /** The test items, in any order. */
  ids: z.array(z.string()),
  draws: z.array(
    z.object({
      /** Of the development items. The draws with one share make one point of the curve. */
      trainShare: z.number().positive().max(1),
      trainItems: z.int().positive(),
      /** The predicted label of each of `ids`. */
      labels: z.array(z.string()),
    }),
  ),
});

export type CurveDraws = z.infer<typeof schema>;
export const CURVE_DRAWS: JsonArtifact<CurveDraws> = { kind: 'curve-draws', version: 1, schema };
