import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { STRUCTURE_FEATURE_NAMES } from '../structure-features.ts';

/** The few features that a structure model has most use for, in the order in which they were found. */
export const structureEffectsSchema = z.object({
  /** A cross-validated model has no items left to validate on. */
  measuredOn: z.enum(['validation', 'training']),
  features: z.array(
    z.object({
      feature: z.enum(STRUCTURE_FEATURE_NAMES),
      /** Points of the task's score that it adds to those before it, or to guessing. */
      gain: z.number(),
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
