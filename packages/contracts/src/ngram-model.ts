import * as z from 'zod';
import type { JsonArtifact } from './json-artifact.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What an n-gram model's columns stand for. All else is in its weights file. */
const schema = z.object({ space: labelSpaceSchema });

export const NGRAM_MODEL: JsonArtifact<z.infer<typeof schema>> = { kind: 'ngram-model', version: 1, schema };
