import { type JsonArtifact, seenCountsSchema } from '@threadwise/contracts';
import * as z from 'zod';

const score = z.number();
const experiment = z.object({
  systems: z.array(
    z.object({
      name: z.string(),
      role: z.string(),
      encoder: z.string().nullable(),
      ensemble: z.object({ score, validationScore: score }).nullable(),
      runs: z.array(
        z.object({
          seed: z.int().nullable(),
          reported: z.boolean(),
          score,
          validationScore: score.nullable(),
          allItemsScore: score.nullable().default(null),
        }),
      ),
    }),
  ),
  verdict: z.object({ headline: z.string().nullable() }),
  bestConstantScore: score.nullable().default(null),
  data: z.object({ seen: z.object({ test: seenCountsSchema }).nullable().default(null) }),
});

const schema = experiment.extend({
  metric: z.string(),
  subsets: z.array(experiment.extend({ name: z.string(), inMean: z.boolean() })),
});

export type ScoredRuns = z.infer<typeof schema>;

/** The keys of results.json that a model is chosen by. Every release's file has them, or means null by their absence. */
export const SCORED_RUNS: JsonArtifact<ScoredRuns> = { kind: 'results', version: 1, schema };
