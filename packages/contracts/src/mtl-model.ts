import * as z from 'zod';
import type { JsonArtifact } from './json-artifact.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What it takes, with its weights, to run an MTL net on sentence vectors of `width` numbers. */
const schema = z.object({ space: labelSpaceSchema, width: z.int().positive() });

export type MtlModel = z.infer<typeof schema>;
export const MTL_MODEL: JsonArtifact<MtlModel> = { kind: 'mtl-model', version: 1, schema };
