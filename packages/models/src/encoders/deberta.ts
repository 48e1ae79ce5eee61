/**
 * DeBERTa-v2 and v3 (He et al. 2021): BERT's layers, whose attention knows only relative positions. With r the
 * embedding of the bucket of i − j, and Q and K a layer's projections,
 *
 *   score(i, j) = (Qxᵢ · Kxⱼ + Qxᵢ · Kr + Kxⱼ · Qr) / √(3D)
 *
 * transformers also drops units of r, with one mask for a whole batch. That is left out, since here an item's result
 * never depends on its batch. transformer.ts names the sizes.
 */
import {
  add,
  attention,
  difference,
  type Dim,
  exp,
  gelu,
  integers,
  lookUpRows,
  matmul,
  mul,
  narrow,
  placeRows,
  product,
  range,
  reshape,
  sub,
  swapAxes,
  takeRows,
  tanh,
  transpose,
  type Value,
} from '@threadwise/autograd';
import type { ConfigOf } from '@threadwise/contracts';
import { bertLayerShapes, finishAsBert } from './bert.ts';
import { eachLayer, type EncoderFamily, type Pass, withBertDropout, withBiases } from './encoder-family.ts';
import { type Layer, transformerParts } from './transformer.ts';

type Config = ConfigOf<'deberta-v2'>;

export const deberta: EncoderFamily<Config> = {
  withDropout: withBertDropout,
  shapes,
  adaptable: {
    all: /(_proj|dense)\.weight$/,
    attention: /(_proj|attention\.output\.dense)\.weight$/,
    'query-value': /(query|value)_proj\.weight$/,
  },
  encode,
};

function shapes(config: Config): Map<string, number[]> {
  const { hidden_size: H, conv_kernel_size: kernel } = config;
  return new Map([
    ['embeddings.word_embeddings.weight', [config.vocab_size, H]],
    ...withBiases({ 'embeddings.LayerNorm': [H] }),
    ...bertLayerShapes(config, '_proj'),
    ['encoder.rel_embeddings.weight', [2 * config.position_buckets, H]],
    ...withBiases({
      'encoder.LayerNorm': [H],
      ...(kernel > 0 && { 'encoder.conv.conv': [H, H, kernel], 'encoder.conv.LayerNorm': [H] }),
    }),
  ]);
}

/** The row of r. Half the buckets hold one distance each, and the rest grow geometrically. */
function rowOf(config: Config, offset: number): number {
  const { position_buckets: span, max_relative_positions: most } = config;
  const [near, far] = [Math.floor(span / 2), (most > 0 ? most : config.max_position_embeddings) - 1];
  const distance = Math.abs(offset);
  const bucket =
    distance <= near
      ? distance
      : near + Math.ceil((Math.log(distance / near) / Math.log(far / near)) * (near - 1));
  return Math.max(0, Math.min(2 * span - 1, span + Math.sign(offset) * bucket));
}

function encode(config: Config, pass: Pass): Value {
  const { weight, batch, dropout } = pass;
  const parts = transformerParts(config, pass, config.layer_norm_eps);
  const {
    sizes: { B, L, H, A, D },
    dense,
    norm,
    pad,
    places,
    tokenKeys,
  } = parts;
  const { hidden_dropout_prob: rate, max_position_embeddings: reach } = config;
  const [scale, wide, last] = [(3 * D) ** -0.5, product(2, L), difference(L, 1)];

  // [2L, H] r for the offsets from −L + 1 up to L, and from L − 1 down to −L.
  const rows = integers(Array.from({ length: 2 * reach + 1 }, (_, i) => rowOf(config, i - reach)));
  const table = norm('encoder.LayerNorm', weight('encoder.rel_embeddings.weight'));
  const embedOffsets = (sign: number) =>
    lookUpRows(table, lookUpRows(rows, add(mul(sub(range(wide), last), sign), reach)));
  const [rising, falling] = [embedOffsets(1), embedOffsets(-1)];

  /** [A, B, L, L]: at (m, n), token m's product with row n − m + L − 1 of r. */
  function byOffset(tokens: Value, r: Value): Value {
    const byHead = (x: Value, count: Dim) => swapAxes(reshape(x, [count, A, D]));
    const all = matmul(byHead(pad(tokens), product(B, L)), byHead(r, wide), { transposeB: true, scale });
    // Rows of 2L, read again as rows of 2L − 1, each start one place further back.
    const shorter = difference(wide, 1);
    const shifted = narrow(reshape(all, [A, B, product(L, wide)]), 2, last, product(L, shorter));
    return narrow(reshape(shifted, [A, B, L, shorter]), 3, 0, L);
  }

  const layer = (name: string): Layer => ({
    attend(x) {
      const project = (part: string, rows = x) => dense(`${name}.attention.self.${part}_proj`, rows);
      const [q, k] = [project('query'), project('key')];
      const bias = add(
        transpose(byOffset(q, project('key', falling)), [1, 0, 2, 3]),
        transpose(byOffset(k, project('query', rising)), [1, 0, 3, 2]),
      );
      const drop = parts.dropWeights(config.attention_probs_dropout_prob, name);
      return attention(q, k, project('value'), parts.grid, drop, { bias, scale });
    },
    finish: finishAsBert(name, parts, dropout, rate),
  });

  /** v2 adds a convolution over the embeddings to the first layer's output. Beyond a sequence it sees zeros. */
  function convolve(x: Value): Value {
    const kernel = config.conv_kernel_size;
    const stride = add(L, kernel);
    const starts = add(mul(batch.sequence, stride), batch.position);
    const isToken = takeRows(reshape(exp(batch.padding), [product(B, L), 1]), places);
    const spaced = placeRows(mul(x, isToken), add(starts, kernel >> 1), product(B, stride));
    const taps = Array.from({ length: kernel }, (_, at) => {
      const matrix = reshape(narrow(weight('encoder.conv.conv.weight'), 2, at, 1), [H, H]);
      return matmul(takeRows(spaced, add(starts, at)), matrix, { transposeB: true });
    });
    const y = taps.reduce((a, b) => add(b, a), weight('encoder.conv.conv.bias'));
    return { gelu, tanh }[config.conv_act](dropout(y, rate, 'encoder.conv', tokenKeys));
  }

  const embedded = dropout(norm('embeddings.LayerNorm', parts.words()), rate, 'embeddings', tokenKeys);
  const layers = eachLayer(config, (i) => layer(`encoder.layer.${i}`));
  if (config.conv_kernel_size === 0) return parts.stack(embedded, layers);
  const first = add(parts.whole(embedded, layers[0]!), convolve(embedded));
  return parts.stack(norm('encoder.conv.LayerNorm', first), layers.slice(1));
}
