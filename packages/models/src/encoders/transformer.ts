/**
 * What every family of transformers is made of.
 *
 *   B sequences   T tokens in all   L tokens in the longest   H hidden units   A heads   D = H / A
 *
 * Tokens stay packed as [T, H], so dense layers never see padding. Only attention lays them out by sequence.
 */
import {
  add,
  attentionGrid,
  layerNorm,
  lookUpRows,
  matmul,
  mul,
  placeRows,
  product,
  range,
  reshape,
  takeRows,
  type Value,
  softmax,
} from '@threadwise/autograd';
import { type EncoderConfig, firstPosition } from '@threadwise/contracts';
import { biasOf, denseLayer, embeddingsOf } from './adapters.ts';
import type { Pass } from './encoder-family.ts';

export interface Layer {
  /** [T, H] -> [T, H]: what each token attends to. */
  attend: (x: Value) => Value;
  /** A cheaper way to the rows of `attend` at each first position, which are `first` of x. */
  attendFromFirst?: (x: Value, first: Value) => Value;
  /** The rest of the layer, on some rows of x, what each attended to, and their dropout keys. */
  finish: (x: Value, attended: Value, keys: Value) => Value;
}

export function transformerParts(
  config: Exclude<EncoderConfig, { model_type: 'elmo' }>,
  { weight, batch, dropout, pooling }: Pass,
  epsilon: number,
) {
  const { hidden_size: H, num_attention_heads: A } = config;
  const [B, L] = [batch.first.shape[0]!, batch.positions.shape[0] as Value];
  const grid = attentionGrid(batch, A);

  // Dropout keys, from the sequence's key, the position and the head: [T], [B, A, 1] and [B, A, L].
  const tokenKeys = add(lookUpRows(batch.key, batch.sequence), batch.position);
  const headKeys = add(
    reshape(batch.key, [B, 1, 1]),
    reshape(mul(range(A), config.max_position_embeddings), [A, 1]),
  );
  const queryKeys = add(headKeys, batch.positions);

  /** [T] each token's row of [B · L, H]. */
  const places = add(mul(batch.sequence, L), batch.position);
  /** [T, H] -> [B, L, H] */
  const pad = (x: Value, rows = places) => reshape(placeRows(x, rows, product(B, L)), [B, L, H]);
  /** [B, H] from [B, L, H]. The softmax of a mask alone weighs the tokens that it leaves equally. */
  const mean = (padded: Value, mask: Value) =>
    reshape(matmul(softmax(reshape(mask, [B, 1, L])), padded), [B, H]);
  const whole = (x: Value, layer: Layer) => layer.finish(x, layer.attend(x), tokenKeys);

  return {
    sizes: { B, L, H, A, D: H / A },
    grid,
    tokenKeys,
    headKeys,
    places,
    pad,
    whole,
    dense: (name: string, x: Value) => denseLayer(weight, name, x),
    norm: (name: string, x: Value) => layerNorm(x, weight(`${name}.weight`), biasOf(weight, name), epsilon),
    /** [T, H] each token's row of the embedding matrix. */
    words: () => lookUpRows(embeddingsOf(weight, batch.words), batch.word),
    /** [L, H] the learnt embedding of each position. */
    positions: () =>
      takeRows(weight('embeddings.position_embeddings.weight'), add(batch.positions, firstPosition(config))),
    /** Dropout for `attention`. */
    dropWeights: (rate: number, site: string) => (weights: Value) => dropout(weights, rate, site, queryKeys),

    /** Runs the layers on x and pools, to [B, H]. The last layer is finished only for the tokens that are read. */
    stack(input: Value, layers: readonly Layer[]): Value {
      const [x, last] = [layers.slice(0, -1).reduce(whole, input), layers.at(-1)!];
      if (pooling === 'mean') return mean(pad(whole(x, last)), batch.padding);
      if (pooling === 'first') {
        const first = takeRows(x, batch.first);
        return last.finish(
          first,
          last.attendFromFirst?.(x, first) ?? takeRows(last.attend(x), batch.first),
          batch.key,
        );
      }
      const read = (rows: Value) => takeRows(rows, batch.target);
      return mean(
        pad(last.finish(read(x), read(last.attend(x)), read(tokenKeys)), read(places)),
        batch.targetPadding,
      );
    },
  };
}
