import * as z from 'zod';
import type { JsonArtifact } from './json-artifact.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What it takes, with its weights, to run a logistic regression. */
const schema = z.object({
  space: labelSpaceSchema,
  /** The unigrams and bigrams that it counts, the most frequent first. */
  terms: z.array(z.string()),
});

export const LOGISTIC_MODEL: JsonArtifact<z.infer<typeof schema>> = {
  kind: 'logistic-model',
  version: 1,
  schema,
};
