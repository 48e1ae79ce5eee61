import * as z from 'zod';
import type { JsonArtifact } from './json-artifact.ts';

/** The classes of an n-gram model, sorted by name. All else is in its weights file. */
const schema = z.object({ classes: z.array(z.string()) });

export const NGRAM_CLASSES: JsonArtifact<z.infer<typeof schema>> = {
  kind: 'ngram-model',
  version: 1,
  schema,
};
