/**
 * The encoder of BERT, RoBERTa and XLM-R.
 *
 *   B sequences   T tokens in all   L tokens in the longest   H hidden units   A heads   D = H / A
 *
 * Tokens stay packed as [T, H], so dense layers never see padding. Only attention lays them out by sequence.
 */
import {
  add,
  type Dim,
  type Dropout,
  gelu,
  groupMeans,
  integers,
  layerNorm,
  linear,
  lookUpRows,
  matmul,
  mul,
  placeRows,
  product,
  range,
  reshape,
  softmax,
  takeRows,
  type Value,
  type WeightLookup,
} from '@threadwise/autograd';
import { type EncoderConfig, firstPosition } from '@threadwise/contracts';
import { WORD_TABLE } from './encoder-weights.ts';
import type { BatchField } from './packed-batch.ts';

/** The tokens whose vectors a layer computes: R of them, at most Q in a sequence. */
interface Queries {
  /** [T, H] -> [R, H] */
  pick: (x: Value) => Value;
  /** [R, H] -> [B, A, Q, D] */
  toHeads: (x: Value) => Value;
  /** [B, A, Q, D] -> [R, H] */
  fromHeads: (x: Value) => Value;
  /** [R] and [B, A, Q]: dropout keys, from the sequence's key, the position and the head. */
  rowKeys: Value;
  headKeys: Value;
}

/** [B, H]: the last layer's vector at each sequence's first position, or the mean over its tokens. */
export function encode(
  config: EncoderConfig,
  weight: WeightLookup,
  batch: Record<BatchField, Value>,
  dropout: Dropout,
  pooling: 'first' | 'mean' = 'first',
): Value {
  const { everyToken, firstToken, padding } = layOut(config, batch);
  const headSize = config.hidden_size / config.num_attention_heads;

  const dense = (name: string, x: Value) => linear(x, weight(`${name}.weight`), weight(`${name}.bias`));
  const norm = (name: string, x: Value) =>
    layerNorm(x, weight(`${name}.LayerNorm.weight`), weight(`${name}.LayerNorm.bias`), config.layer_norm_eps);

  function embed(): Value {
    const words = lookUpRows(takeRows(weight(WORD_TABLE), batch.words), batch.word);
    const used = add(range(reshape(batch.longest, [1])), firstPosition(config));
    const positions = takeRows(weight('embeddings.position_embeddings.weight'), used);
    const segment = takeRows(weight('embeddings.token_type_embeddings.weight'), integers([0]));
    const x = norm('embeddings', add(words, lookUpRows(add(positions, segment), batch.position)));
    return dropout(x, config.hidden_dropout_prob, 'embeddings', everyToken.rowKeys);
  }

  function layer(name: string, x: Value, queries: Queries): Value {
    const addAndNorm = (part: string, residual: Value, y: Value) =>
      norm(
        part,
        add(residual, dropout(dense(`${part}.dense`, y), config.hidden_dropout_prob, part, queries.rowKeys)),
      );

    const self = `${name}.attention.self`;
    const rows = queries.pick(x); // [R, H]
    const q = queries.toHeads(dense(`${self}.query`, rows)); // [B, A, Q, D]
    const k = everyToken.toHeads(dense(`${self}.key`, x)); // [B, A, L, D]
    const v = everyToken.toHeads(dense(`${self}.value`, x)); // [B, A, L, D]
    const scores = matmul(q, k, { transposeB: true, scale: headSize ** -0.5 }); // [B, A, Q, L]
    const attention = dropout(
      softmax(add(scores, padding)),
      config.attention_probs_dropout_prob,
      self,
      queries.headKeys,
    );
    const attended = addAndNorm(`${name}.attention.output`, rows, queries.fromHeads(matmul(attention, v))); // [R, H]

    return addAndNorm(`${name}.output`, attended, gelu(dense(`${name}.intermediate.dense`, attended)));
  }

  let x = embed();
  for (let i = 0; i < config.num_hidden_layers; i++) {
    // Where nothing reads the last layer beyond the first position, it computes only keys and values there.
    const onlyFirst = pooling === 'first' && i === config.num_hidden_layers - 1;
    x = layer(`encoder.layer.${i}`, x, onlyFirst ? firstToken : everyToken);
  }
  return pooling === 'first' ? x : groupMeans(x, batch.sequence, batch.first.shape[0]!);
}

/** The index arithmetic between packed tokens and attention heads. */
function layOut(config: EncoderConfig, batch: Record<BatchField, Value>) {
  const { hidden_size: H, num_attention_heads: A } = config;
  const D = H / A;
  const B = batch.first.shape[0]!;
  const T = batch.position.shape[0]!;
  const L = reshape(batch.longest, [1]);
  const [slotCount, pieceCount] = [product(B, A, L), product(T, A)];

  // A token's piece for head a lies at row (sequence · A + a) · L + position of [B · A · L, D].
  const heads = add(reshape(mul(batch.sequence, A), [T, 1]), range(A)); // [T, A]
  const slots = reshape(add(mul(heads, L), reshape(batch.position, [T, 1])), [pieceCount]);

  const headKeys = (Q: Dim) =>
    add(
      add(reshape(batch.key, [B, 1, 1]), reshape(mul(range(A), config.max_position_embeddings), [A, 1])),
      range(Q),
    );

  const everyToken: Queries = {
    pick: (x) => x,
    toHeads: (x) => reshape(placeRows(reshape(x, [pieceCount, D]), slots, slotCount), [B, A, L, D]),
    fromHeads: (x) => reshape(takeRows(reshape(x, [slotCount, D]), slots), [T, H]),
    rowKeys: add(lookUpRows(batch.key, batch.sequence), batch.position),
    headKeys: headKeys(L),
  };
  const firstToken: Queries = {
    pick: (x) => takeRows(x, batch.first),
    toHeads: (x) => reshape(x, [B, A, 1, D]),
    fromHeads: (x) => reshape(x, [B, H]),
    rowKeys: batch.key,
    headKeys: headKeys(1),
  };
  return { everyToken, firstToken, padding: reshape(batch.padding, [B, 1, 1, L]) };
}
