import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { historySchema } from './history.ts';

/** The settings of the best trials, best first, and nothing else: a changed score retrains only if the choice changes. */
const schema = z.object({ chosen: z.array(historySchema.shape.settings) });

export type Selection = z.infer<typeof schema>;
export const SELECTION: JsonArtifact<Selection> = { kind: 'selection', version: 1, schema };
