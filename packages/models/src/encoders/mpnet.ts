/** MPNet (Song et al. 2020): BERT with no segments, and a learnt bias on attention for each head and distance. */
import {
  add,
  attention,
  gelu,
  integers,
  lookUpRows,
  product,
  reshape,
  sub,
  transpose,
  type Value,
} from '@threadwise/autograd';
import type { ConfigOf } from '@threadwise/contracts';
import { eachLayer, type EncoderFamily, type Pass, withBertDropout, withBiases } from './encoder-family.ts';
import { type Layer, transformerParts } from './transformer.ts';

type Config = ConfigOf<'mpnet'>;

export const mpnet: EncoderFamily<Config> = {
  withDropout: withBertDropout,
  shapes,
  adaptable: {
    all: /\.([qkvo]|dense)\.weight$/,
    attention: /\.[qkvo]\.weight$/,
    'query-value': /\.[qv]\.weight$/,
  },
  encode,
};

function shapes(config: Config): Map<string, number[]> {
  const { hidden_size: H, intermediate_size: inner } = config;
  return new Map([
    ['embeddings.word_embeddings.weight', [config.vocab_size, H]],
    ['embeddings.position_embeddings.weight', [config.max_position_embeddings, H]],
    ...withBiases({ 'embeddings.LayerNorm': [H] }),
    ...eachLayer(config, (i) => `encoder.layer.${i}`).flatMap((layer) =>
      withBiases({
        [`${layer}.attention.attn.q`]: [H, H],
        [`${layer}.attention.attn.k`]: [H, H],
        [`${layer}.attention.attn.v`]: [H, H],
        [`${layer}.attention.attn.o`]: [H, H],
        [`${layer}.attention.LayerNorm`]: [H],
        [`${layer}.intermediate.dense`]: [inner, H],
        [`${layer}.output.dense`]: [H, inner],
        [`${layer}.output.LayerNorm`]: [H],
      }),
    ),
    [
      'encoder.relative_attention_bias.weight',
      [config.relative_attention_num_buckets, config.num_attention_heads],
    ],
  ]);
}

/** Sixteen buckets each way: one for each distance under 8, and then two for each doubling. */
function bucketOf(offset: number): number {
  const distance = Math.abs(offset);
  const bucket = distance < 8 ? distance : Math.min(15, 2 + Math.floor(Math.log2(distance ** 2)));
  return offset > 0 ? 16 + bucket : bucket;
}

function encode(config: Config, pass: Pass): Value {
  const { weight, batch, dropout } = pass;
  const parts = transformerParts(config, pass, config.layer_norm_eps);
  const {
    sizes: { L, A },
    dense,
    norm,
  } = parts;
  const rate = config.hidden_dropout_prob;

  const reach = config.max_position_embeddings;
  const buckets = integers(Array.from({ length: 2 * reach }, (_, i) => bucketOf(i - reach)));
  const offsets = sub(batch.positions, reshape(batch.positions, [L, 1])); // [L, L] the key's position less the query's
  const pairs = lookUpRows(buckets, reshape(add(offsets, reach), [product(L, L)]));
  const bias = reshape(
    transpose(lookUpRows(weight('encoder.relative_attention_bias.weight'), pairs), [1, 0]),
    [1, A, L, L],
  );

  const layer = (name: string): Layer => ({
    attend(x) {
      const project = (part: string) => dense(`${name}.attention.attn.${part}`, x);
      const drop = parts.dropWeights(config.attention_probs_dropout_prob, name);
      return attention(project('q'), project('k'), project('v'), parts.grid, drop, { bias });
    },
    finish(x, attended, keys) {
      const addAndNorm = (part: string, residual: Value, y: Value) =>
        norm(`${part}.LayerNorm`, add(residual, dropout(y, rate, part, keys)));
      const y = addAndNorm(`${name}.attention`, x, dense(`${name}.attention.attn.o`, attended));
      return addAndNorm(
        `${name}.output`,
        y,
        dense(`${name}.output.dense`, gelu(dense(`${name}.intermediate.dense`, y))),
      );
    },
  });

  const embedded = norm(
    'embeddings.LayerNorm',
    add(parts.words(), lookUpRows(parts.positions(), batch.position)),
  );
  return parts.stack(
    dropout(embedded, rate, 'embeddings', parts.tokenKeys),
    eachLayer(config, (i) => layer(`encoder.layer.${i}`)),
  );
}
