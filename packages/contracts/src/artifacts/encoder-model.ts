import * as z from 'zod';
import { ADAPTED_LAYERS, HEAD_FORMS, OUTPUTS, POOLINGS } from '../encoder-options.ts';
import type { JsonArtifact } from '../format.ts';
import { encoderConfigSchema } from './encoder-config.ts';
import { labelSpaceSchema } from './label-space.ts';

/** What it takes, with its weights, to run a fine-tuned encoder and its head. */
const schema = z.object({
  /** The pretrained encoder's. The saved embedding matrix also has a row for each marker. */
  encoder: encoderConfigSchema,
  space: labelSpaceSchema,
  pooling: z.enum(POOLINGS),
  output: z.enum(OUTPUTS),
  /** The paper's unless set. */
  headForm: z.enum(HEAD_FORMS).optional(),
  /** With it, the weights are only those that were trained. `encoder` is the SHA-256 of the frozen ones' file. */
  adapter: z
    .object({
      rank: z.int(),
      layers: z.enum(ADAPTED_LAYERS),
      precision: z.enum(['fp32', 'int8']),
      encoder: z.string(),
    })
    .optional(),
});

export type EncoderModel = z.infer<typeof schema>;
export const ENCODER_MODEL: JsonArtifact<EncoderModel> = { kind: 'encoder-model', version: 1, schema };
