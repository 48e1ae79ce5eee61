import * as z from 'zod';

/** The part of a Hugging Face config.json that shapes each family of encoders, under its own names and defaults. */

const size = z.int().positive();
const rate = z.number().min(0).lt(1);
const gelu = z.literal('gelu').default('gelu');
const padding = z.int().nonnegative().nullish();

const SIZES = {
  vocab_size: size,
  hidden_size: size,
  intermediate_size: size,
  num_hidden_layers: size,
  num_attention_heads: size,
  max_position_embeddings: size,
};
const withNormAndDropout = (epsilon: number) => ({
  pad_token_id: padding,
  layer_norm_eps: z.number().positive().default(epsilon),
  hidden_dropout_prob: rate.default(0.1),
  attention_probs_dropout_prob: rate.default(0.1),
  hidden_act: gelu,
});

const bert = z.object({
  model_type: z.enum(['roberta', 'xlm-roberta', 'camembert', 'bert', 'electra']),
  ...SIZES,
  type_vocab_size: size.default(2),
  ...withNormAndDropout(1e-12),
  position_embedding_type: z.literal('absolute').default('absolute'),
  is_decoder: z.literal(false).optional(),
  /** ELECTRA's embeddings may be narrower than its layers. */
  embedding_size: size.optional(),
});

const distilbert = z
  .object({
    model_type: z.literal('distilbert'),
    vocab_size: size,
    dim: size,
    hidden_dim: size,
    n_layers: size,
    n_heads: size,
    max_position_embeddings: size,
    pad_token_id: padding,
    dropout: rate.default(0.1),
    attention_dropout: rate.default(0.1),
    activation: gelu,
  })
  .transform((config) => ({
    ...config,
    hidden_size: config.dim,
    intermediate_size: config.hidden_dim,
    num_hidden_layers: config.n_layers,
    num_attention_heads: config.n_heads,
  }));

const mpnet = z.object({
  model_type: z.literal('mpnet'),
  ...SIZES,
  ...withNormAndDropout(1e-12),
  relative_attention_num_buckets: z.literal(32).default(32),
});

/** With the attention that every published v2 and v3 model has. */
const deberta = z.object({
  model_type: z.literal('deberta-v2'),
  ...SIZES,
  ...withNormAndDropout(1e-7),
  type_vocab_size: z.literal(0).default(0),
  position_biased_input: z.literal(false),
  relative_attention: z.literal(true),
  share_att_key: z.literal(true),
  norm_rel_ebd: z.literal('layer_norm'),
  pos_att_type: z.preprocess(
    (kinds) => (Array.isArray(kinds) ? kinds.join('|') : kinds),
    z.enum(['p2c|c2p', 'c2p|p2c']),
  ),
  position_buckets: size,
  max_relative_positions: z.int().default(-1),
  conv_kernel_size: z.int().nonnegative().default(0),
  conv_act: z.enum(['tanh', 'gelu']).default('tanh'),
});

const rope = z.object({
  rope_type: z.literal('default').default('default'),
  rope_theta: z.number().positive(),
});

/** transformers 4 and 5 name the kinds of layer and their rotations differently. It gives both. */
const modernbert = z
  .object({
    model_type: z.literal('modernbert'),
    ...SIZES,
    pad_token_id: padding,
    norm_eps: z.number().positive().default(1e-5),
    norm_bias: z.literal(false).default(false),
    attention_bias: z.literal(false).default(false),
    mlp_bias: z.literal(false).default(false),
    hidden_activation: gelu,
    embedding_dropout: rate.default(0),
    attention_dropout: rate.default(0),
    mlp_dropout: rate.default(0),
    local_attention: size.default(128),
    global_attn_every_n_layers: size.default(3),
    layer_types: z.array(z.enum(['full_attention', 'sliding_attention'])).nullish(),
    global_rope_theta: z.number().positive().default(160_000),
    local_rope_theta: z.number().positive().default(10_000),
    rope_parameters: z.object({ full_attention: rope, sliding_attention: rope }).nullish(),
    rope_scaling: z.null().optional(),
  })
  .transform(({ layer_types, rope_parameters, ...config }) => ({
    ...config,
    global_rope_theta: rope_parameters?.full_attention.rope_theta ?? config.global_rope_theta,
    local_rope_theta: rope_parameters?.sliding_attention.rope_theta ?? config.local_rope_theta,
    layer_types:
      layer_types ??
      Array.from({ length: config.num_hidden_layers }, (_, i) =>
        i % config.global_attn_every_n_layers === 0
          ? ('full_attention' as const)
          : ('sliding_attention' as const),
      ),
  }));

/** AllenNLP's options.json. */
export const elmoOptionsSchema = z.object({
  lstm: z.object({
    dim: size,
    projection_dim: size,
    n_layers: size,
    cell_clip: z.number().positive(),
    proj_clip: z.number().positive(),
    use_skip_connections: z.literal(true),
  }),
  char_cnn: z.object({
    activation: z.enum(['relu', 'tanh']),
    embedding: z.object({ dim: size }),
    filters: z.array(z.tuple([size, size])),
    max_characters_per_token: size,
    n_highway: z.int().nonnegative(),
  }),
});

/** Its tokens are a text's bytes, and the two after them frame it. */
const elmo = elmoOptionsSchema.extend({ model_type: z.literal('elmo') }).transform((config) => ({
  ...config,
  vocab_size: 258,
  pad_token_id: null,
  hidden_size: 2 * config.lstm.projection_dim,
  intermediate_size: config.lstm.dim,
  num_hidden_layers: config.lstm.n_layers,
  max_position_embeddings: 8192,
}));

/** Parsing its result again changes nothing, and transformers reads that as it reads the original. */
export const encoderConfigSchema = z
  .discriminatedUnion('model_type', [bert, distilbert, mpnet, deberta, modernbert, elmo])
  .refine((config) => config.model_type === 'elmo' || config.hidden_size % config.num_attention_heads === 0, {
    path: ['hidden_size'],
    error: 'expected a multiple of num_attention_heads',
  });

export type EncoderConfig = z.infer<typeof encoderConfigSchema>;

/** The config of the family that has this model_type. */
export type ConfigOf<Type extends EncoderConfig['model_type'], Config = EncoderConfig> = Config extends {
  model_type: infer Own;
}
  ? Type extends Own
    ? Config
    : never
  : never;

/** The paths of an encoder's config.json, tokenizer.json and model.safetensors. */
export interface EncoderFiles {
  config: string;
  tokenizer: string;
  weights: string;
}

export type TokenizerFiles = Omit<EncoderFiles, 'weights'>;

/** These pad with the id 1, and count positions from just after it. */
const LIKE_ROBERTA: EncoderConfig['model_type'][] = ['roberta', 'xlm-roberta', 'camembert', 'mpnet'];

export function paddingId({ model_type, pad_token_id }: EncoderConfig): number {
  return pad_token_id ?? Number(LIKE_ROBERTA.includes(model_type));
}

/** The position row of the first token. */
export function firstPosition(config: EncoderConfig): number {
  return LIKE_ROBERTA.includes(config.model_type) ? paddingId(config) + 1 : 0;
}

/** The longest sequence that the encoder can read. */
export function maxPositions(config: EncoderConfig): number {
  return config.max_position_embeddings - firstPosition(config);
}
