/**
 * ModernBERT (Warner et al. 2024): no biases, a norm before each part, rotary positions, a gated feed-forward net,
 * and in most layers a window on attention. transformer.ts names the sizes.
 */
import {
  add,
  attention,
  constant,
  gelu,
  greater,
  lookUpRows,
  mul,
  reshape,
  sub,
  swapHalves,
  toFloat,
  type Value,
} from '@threadwise/autograd';
import type { ConfigOf } from '@threadwise/contracts';
import { denseParts } from './adapters.ts';
import { eachLayer, type EncoderFamily, type Pass } from './encoder-family.ts';
import { MASKED } from './packed-batch.ts';
import { type Layer, transformerParts } from './transformer.ts';

type Config = ConfigOf<'modernbert'>;

export const modernbert: EncoderFamily<Config> = {
  withDropout: (config, rate) => ({
    ...config,
    embedding_dropout: rate,
    attention_dropout: rate,
    mlp_dropout: rate,
  }),
  shapes,
  // Queries, keys and values share one matrix.
  adaptable: { all: /\.W\w+\.weight$/, attention: /attn\.W\w+\.weight$/, 'query-value': /Wqkv\.weight$/ },
  encode,
};

function shapes(config: Config): Map<string, number[]> {
  const { hidden_size: H, intermediate_size: inner } = config;
  return new Map([
    ['embeddings.tok_embeddings.weight', [config.vocab_size, H]],
    ['embeddings.norm.weight', [H]],
    ...eachLayer(config, (i) =>
      Object.entries({
        ...(i > 0 && { [`layers.${i}.attn_norm.weight`]: [H] }),
        [`layers.${i}.attn.Wqkv.weight`]: [3 * H, H],
        [`layers.${i}.attn.Wo.weight`]: [H, H],
        [`layers.${i}.mlp_norm.weight`]: [H],
        [`layers.${i}.mlp.Wi.weight`]: [2 * inner, H],
        [`layers.${i}.mlp.Wo.weight`]: [H, inner],
      }),
    ).flat(),
    ['final_norm.weight', [H]],
  ]);
}

function encode(config: Config, pass: Pass): Value {
  const { weight, batch, dropout } = pass;
  const parts = transformerParts(config, pass, config.norm_eps);
  const {
    sizes: { L, H, A, D },
    dense,
    norm,
    grid,
  } = parts;
  const T = batch.position.shape[0]!;

  /** Turns the units d and d + D / 2 of each head by the angle position / θ^(2d / D). */
  function rotation(theta: number): (x: Value) => Value {
    const ofTokens = (f: (angle: number) => number, signs: [number, number]) => {
      const data = Float32Array.from({ length: config.max_position_embeddings * D }, (_, at) => {
        const [position, d] = [Math.floor(at / D), at % D];
        const frequency = Math.fround(theta ** ((-2 * (d % (D / 2))) / D));
        return signs[d < D / 2 ? 0 : 1] * f(Math.fround(position * frequency));
      });
      return lookUpRows(constant({ data, shape: [config.max_position_embeddings, 1, D] }), batch.position);
    };
    const [cos, sin] = [ofTokens(Math.cos, [1, 1]), ofTokens(Math.sin, [-1, 1])];
    return (x) => {
      const heads = reshape(x, [T, A, D]);
      return reshape(add(mul(heads, cos), mul(swapHalves(heads), sin)), [T, H]);
    };
  }

  const offsets = sub(batch.positions, reshape(batch.positions, [L, 1]));
  const isFar = toFloat(greater(mul(offsets, offsets), Math.floor(config.local_attention / 2) ** 2)); // [L, L]
  const kinds = {
    full_attention: { rotate: rotation(config.global_rope_theta), grid },
    sliding_attention: {
      rotate: rotation(config.local_rope_theta),
      grid: { ...grid, padding: add(grid.padding, mul(isFar, MASKED)) },
    },
  };

  const layer = (i: number, name = `layers.${i}`): Layer => ({
    attend(x) {
      const { rotate, grid } = kinds[config.layer_types[i]!];
      const [q, k, v] = denseParts(
        weight,
        `${name}.attn.Wqkv`,
        i === 0 ? x : norm(`${name}.attn_norm`, x),
        3,
      );
      return attention(rotate(q!), rotate(k!), v!, grid, parts.dropWeights(config.attention_dropout, name));
    },
    finish(x, attended, keys) {
      const y = add(
        x,
        dropout(dense(`${name}.attn.Wo`, attended), config.attention_dropout, `${name}.attn`, keys),
      );
      const [input, gate] = denseParts(weight, `${name}.mlp.Wi`, norm(`${name}.mlp_norm`, y), 2);
      const gated = dropout(mul(gelu(input!), gate!), config.mlp_dropout, `${name}.mlp`, keys);
      const z = add(y, dense(`${name}.mlp.Wo`, gated));
      return i === config.num_hidden_layers - 1 ? norm('final_norm', z) : z;
    },
  });

  const embedded = dropout(
    norm('embeddings.norm', parts.words()),
    config.embedding_dropout,
    'embeddings',
    parts.tokenKeys,
  );
  return parts.stack(embedded, eachLayer(config, layer));
}
