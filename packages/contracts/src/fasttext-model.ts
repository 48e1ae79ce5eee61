import * as z from 'zod';
import type { JsonArtifact } from './json-artifact.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What it takes, with its weights and the words and hash buckets beside them, to run a fastText model. */
const schema = z.object({
  space: labelSpaceSchema,
  wordNgrams: z.int().positive(),
});

export const FASTTEXT_MODEL: JsonArtifact<z.infer<typeof schema>> = {
  kind: 'fasttext-model',
  version: 1,
  schema,
};
