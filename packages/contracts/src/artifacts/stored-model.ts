import * as z from 'zod';
import { operatingTargetsSchema } from '../settings/operating-points.ts';
import { modelDescriptionSchema } from './model-folder.ts';

/** A trained system in a store, as the run that made it describes it. No later edit changes what this means. */
export const storedModelSchema = z.object({
  ...modelDescriptionSchema.pick({
    system: true,
    subset: true,
    kind: true,
    rendering: true,
    needs: true,
    members: true,
    data: true,
    synthetic: true,
    advisedTestLabels: true,
  }).shape,
  /** Of the training split, for calibration. */
  labels: z.array(z.object({ label: z.string(), items: z.int() })),
  operatingTargets: operatingTargetsSchema.optional(),
  /** As the pipeline file named it. The store keeps no encoder, only the digests of the files that the model needs. */
  encoder: z
    .object({
      name: z.string(),
      digests: z.object({ config: z.string(), tokenizer: z.string(), weights: z.string().optional() }),
    })
    .nullable(),
  /** The id and the key of the task that fitted each. */
  runs: z.array(z.object({ seed: z.int().nullable(), id: z.string(), key: z.string() })),
});

export type StoredModel = z.infer<typeof storedModelSchema>;

/** The models of a pipeline's last run. */
export interface StoredModels {
  /** The key of the task that wrote results.json. */
  results: string;
  /** The key of the task that ingested a subset's data, or all of it. */
  ingestKey: (subset?: string) => string | undefined;
  models: StoredModel[];
}
