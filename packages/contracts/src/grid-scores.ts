import * as z from 'zod';
import { HISTORY, type History } from './history.ts';
import type { JsonArtifact } from './json-artifact.ts';

/** Each point of a cross-validated grid. Its validation score is the mean over the folds. */
export const GRID_SCORES: JsonArtifact<{ trials: History[] }> = {
  kind: 'grid-scores',
  version: 1,
  schema: z.object({ trials: z.array(HISTORY.schema) }),
};
