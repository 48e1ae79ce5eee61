import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { FEATURES, inputSchema, TRUNCATIONS } from '../inputs.ts';
import { readsOf, SYSTEM_KINDS } from '../models.ts';
import { dataSettingsSchema } from '../settings/data-settings.ts';
import { operatingPointSchema } from '../settings/operating-points.ts';
import { calibrationSchema } from './calibration.ts';
import { seenCountsSchema } from './seen.ts';

// threadwise.json is public: keys may be added, but none is removed or changes its meaning.

/** What a trained system is, and how it reads messages. It holds no path and no message text. */
export const modelDescriptionSchema = z.object({
  pipeline: z.string(),
  system: z.string(),
  subset: z.string().nullable(),
  kind: z.enum(SYSTEM_KINDS),
  /** A hub name, or a folder's base name. */
  encoder: z.string().nullable(),
  /** One for each run; empty for a model that takes no seed. */
  seeds: z.array(z.int()),
  /** Null for a model that reads no tokens of its own. Without `truncation`, claims give way first. */
  rendering: z
    .object({ input: inputSchema, maxTokens: z.int().positive(), truncation: z.enum(TRUNCATIONS).optional() })
    .nullable(),
  /** What new data must have, where no input says so. */
  needs: z.array(z.enum(FEATURES)).optional(),
  /** Of a combined system: the systems that it is made of, in the order of its weights. */
  members: z.array(z.string()).optional(),
  /** Those of the training data's settings that also apply to new data. */
  data: dataSettingsSchema.partial(),
  synthetic: z.boolean(),
  /** Absent unless the pipeline asked for any. */
  operatingPoints: z.array(operatingPointSchema).optional(),
  /** How many test labels were changed to what a model predicted. Absent unless any was. */
  advisedTestLabels: z.int().positive().optional(),
  /** From 0 to 100. Of several runs: an encoder's as an ensemble, any other's as a mean. `metric` is as in results.json. */
  scores: z.object({
    metric: z.string(),
    validation: z.number(),
    test: z.number(),
    /** With the test items that training has seen. Null if none was set aside, and for several runs. */
    allItemsTest: z.number().nullable(),
    /** What training has seen of the test items; null where all are scored. */
    testItems: seenCountsSchema.nullable(),
    /** As `bestConstantScore` in results.json. */
    bestConstant: z.number().nullable(),
  }),
});

const schema = modelDescriptionSchema.extend({
  /** What each of the model's outputs stands for. */
  columns: z.array(z.string()),
  calibration: calibrationSchema,
  /** The calibrated probability above which each label is on. Null where the largest wins, before calibration. */
  thresholds: z.array(z.number()).nullable(),
  /** By path, of every file but README.md. Null until they are taken, and in a folder of version 1. */
  digests: z.record(z.string(), z.string()).nullable(),
});

export type ModelDescription = z.infer<typeof modelDescriptionSchema>;
export type ModelFolder = z.infer<typeof schema>;
export const MODEL_FOLDER: JsonArtifact<ModelFolder> = {
  kind: 'model-folder',
  version: 2,
  schema,
  migrations: {
    1: (old) => ({
      ...old,
      scores: { allItemsTest: null, testItems: null, bestConstant: null, ...(old.scores as object) },
      digests: null,
    }),
  },
};

/** Whether it was trained on vectors made elsewhere, and so needs those of new messages. */
export function readsVectors({ kind, rendering }: ModelDescription): boolean {
  return readsOf(kind) === 'vectors' && rendering === null;
}

/** Whether it reads the vectors of a frozen encoder. */
export function embedsTexts({ kind, rendering }: ModelDescription): boolean {
  return readsOf(kind) === 'vectors' && rendering !== null;
}
