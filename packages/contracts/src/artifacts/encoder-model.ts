import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { OUTPUTS, POOLINGS } from '../head-options.ts';
import { encoderConfigSchema } from './encoder-config.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What it takes, with its weights, to run a fine-tuned encoder and its head. */
const schema = z.object({
  /** The pretrained encoder's. The saved embedding matrix also has a row for each marker. */
  encoder: encoderConfigSchema,
  space: labelSpaceSchema,
  pooling: z.enum(POOLINGS),
  output: z.enum(OUTPUTS),
});

export type EncoderModel = z.infer<typeof schema>;
export const ENCODER_MODEL: JsonArtifact<EncoderModel> = { kind: 'encoder-model', version: 1, schema };
