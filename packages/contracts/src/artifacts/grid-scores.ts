import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { HISTORY, type History } from './history.ts';

/** Each point of a cross-validated grid. Its validation score is the mean over the folds. */
export const GRID_SCORES: JsonArtifact<{ trials: History[] }> = {
  kind: 'grid-scores',
  version: 1,
  schema: z.object({ trials: z.array(HISTORY.schema) }),
};
