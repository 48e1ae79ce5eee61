import * as z from 'zod';
import { encoderConfigSchema } from './encoder-config.ts';
import type { JsonArtifact } from './json-artifact.ts';
import { labelSpaceSchema } from './label-space.ts';
import { trainSettingsSchema } from './train-settings.ts';

/** What it takes, with its weights, to run a fine-tuned encoder and its head. */
const schema = z.object({
  /** The pretrained encoder's. The saved word table also has a row for each marker. */
  encoder: encoderConfigSchema,
  space: labelSpaceSchema,
  pooling: trainSettingsSchema.shape.pooling,
  output: trainSettingsSchema.shape.output,
});

export type EncoderModel = z.infer<typeof schema>;
export const ENCODER_MODEL: JsonArtifact<EncoderModel> = { kind: 'encoder-model', version: 1, schema };
