import * as z from 'zod';
import type { JsonArtifact } from './json-artifact.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What it takes, with its weights and the terms beside them, to run a logistic regression. */
const schema = z.object({ space: labelSpaceSchema });

export const LOGISTIC_MODEL: JsonArtifact<z.infer<typeof schema>> = {
  kind: 'logistic-model',
  version: 1,
  schema,
};
