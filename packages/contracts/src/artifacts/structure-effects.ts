import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { STRUCTURE_FEATURE_NAMES } from '../structure-features.ts';

/** What a structure model leans on, the most first. */
export const structureEffectsSchema = z.object({
  /** A cross-validated model has no items left to validate on. */
  measuredOn: z.enum(['validation', 'training']),
  features: z.array(
    z.object({
      feature: z.enum(STRUCTURE_FEATURE_NAMES),
      /** Points of the task's score that are lost when its values are shuffled among the items. */
      loss: z.number(),
      /** The value, as a place in the feature's list, under which one label's share in training stands out most. */
      value: z.int(),
      label: z.string(),
      percent: z.number(),
      percentOfAll: z.number(),
    }),
  ),
});

export type StructureEffects = z.infer<typeof structureEffectsSchema>;

/** The part of a structure model's model.json that the results show. */
export const STRUCTURE_MODEL: JsonArtifact<{ effects: StructureEffects }> = {
  kind: 'structure-model',
  version: 1,
  schema: z.object({ effects: structureEffectsSchema }),
};
