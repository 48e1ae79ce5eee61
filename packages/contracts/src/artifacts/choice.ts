import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { HISTORY } from './history.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What cross-validation chose. */
const schema = z.object({
  /** The best point of the grid. */
  trial: HISTORY.schema,
  /** Of the development items, with any thresholds tuned on their out-of-fold probabilities. */
  space: labelSpaceSchema,
});

export type Choice = z.infer<typeof schema>;
export const CHOICE: JsonArtifact<Choice> = { kind: 'choice', version: 1, schema };
