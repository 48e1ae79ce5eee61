import * as z from 'zod';

const size = z.int().positive();
const rate = z.number().min(0).lt(1);

/** The part of a Hugging Face config.json that shapes the encoder, under its own names and defaults. */
export const encoderConfigSchema = z
  .object({
    model_type: z.enum(['roberta', 'xlm-roberta', 'bert']),
    vocab_size: size,
    hidden_size: size,
    intermediate_size: size,
    num_hidden_layers: size,
    num_attention_heads: size,
    max_position_embeddings: size,
    type_vocab_size: size.default(2),
    pad_token_id: z.int().nonnegative().nullish(),
    layer_norm_eps: z.number().positive().default(1e-12),
    hidden_dropout_prob: rate.default(0.1),
    attention_probs_dropout_prob: rate.default(0.1),
    hidden_act: z.literal('gelu').default('gelu'),
    position_embedding_type: z.literal('absolute').default('absolute'),
    is_decoder: z.literal(false).optional(),
  })
  .refine((config) => config.hidden_size % config.num_attention_heads === 0, {
    path: ['hidden_size'],
    error: 'expected a multiple of num_attention_heads',
  });

export type EncoderConfig = z.infer<typeof encoderConfigSchema>;

/** The paths of an encoder's config.json, tokenizer.json and model.safetensors. */
export interface EncoderFiles {
  config: string;
  tokenizer: string;
  weights: string;
}

export type TokenizerFiles = Omit<EncoderFiles, 'weights'>;

/** The position row of the first token. RoBERTa counts from just after its padding id. */
export function firstPosition(config: EncoderConfig): number {
  return config.model_type === 'bert' ? 0 : (config.pad_token_id ?? 1) + 1;
}

/** The longest sequence that the encoder can read. */
export function maxPositions(config: EncoderConfig): number {
  return config.max_position_embeddings - firstPosition(config);
}
