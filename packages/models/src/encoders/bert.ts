/**
 * The encoder of BERT, RoBERTa and XLM-R.
 *
 *   B sequences   T tokens in all   L tokens in the longest   H hidden units   A heads   D = H / A
 *
 * Tokens stay packed as [T, H], so dense layers never see padding. Only attention lays them out by sequence.
 */
import {
  add,
  attention,
  attentionGrid,
  type Dropout,
  gelu,
  integers,
  layerNorm,
  lookUpRows,
  matmul,
  mul,
  placeRows,
  product,
  range,
  reshape,
  rowSums,
  softmax,
  swapAxes,
  takeRows,
  type Value,
  type WeightLookup,
} from '@threadwise/autograd';
import { type EncoderConfig, type EncoderModel, firstPosition } from '@threadwise/contracts';
import { denseLayer, denseMatrix, embeddingsOf } from './adapters.ts';
import { EMBEDDING_MATRIX, type EncoderFamily } from './encoder-family.ts';
import type { BatchField } from './packed-batch.ts';

export const bert: EncoderFamily = {
  withDropout: (config, rate) => ({
    ...config,
    hidden_dropout_prob: rate,
    attention_probs_dropout_prob: rate,
  }),
  shapes,
  adaptable: {
    all: /(query|key|value|dense)\.weight$/,
    attention: /attention\.(self\.\w+|output\.dense)\.weight$/,
    'query-value': /(query|value)\.weight$/,
  },
  // Checkpoints with a task head add a prefix, and the first BERT ones use TensorFlow's names for layer norm.
  rename: (stored) =>
    stored
      .replace(/^(roberta|bert)\./, '')
      .replace(/\.gamma$/, '.weight')
      .replace(/\.beta$/, '.bias'),
  encode,
};

/** Under the names of transformers' BertModel and RobertaModel. */
function shapes(config: EncoderConfig): Map<string, number[]> {
  const { hidden_size: hidden, intermediate_size: inner } = config;
  const all = new Map([
    [EMBEDDING_MATRIX, [config.vocab_size, hidden]],
    ['embeddings.position_embeddings.weight', [config.max_position_embeddings, hidden]],
    ['embeddings.token_type_embeddings.weight', [config.type_vocab_size, hidden]],
  ]);
  const withBias = (name: string, ...shape: number[]) =>
    all.set(`${name}.weight`, shape).set(`${name}.bias`, [shape[0]!]);

  withBias('embeddings.LayerNorm', hidden);
  for (let i = 0; i < config.num_hidden_layers; i++) {
    const layer = `encoder.layer.${i}`;
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense']) {
      withBias(`${layer}.attention.${part}`, hidden, hidden);
    }
    withBias(`${layer}.attention.output.LayerNorm`, hidden);
    withBias(`${layer}.intermediate.dense`, inner, hidden);
    withBias(`${layer}.output.dense`, hidden, inner);
    withBias(`${layer}.output.LayerNorm`, hidden);
  }
  return all;
}

function encode(
  config: EncoderConfig,
  weight: WeightLookup,
  batch: Record<BatchField, Value>,
  dropout: Dropout,
  pooling: EncoderModel['pooling'],
): Value {
  const { hidden_size: H, num_attention_heads: A, num_hidden_layers: layers } = config;
  const [B, L, D] = [batch.first.shape[0]!, batch.positions.shape[0] as Value, H / A];
  const grid = attentionGrid(batch, A);

  // Dropout keys, from the sequence's key, the position and the head: [T], [B, A, 1] and [B, A, L].
  const tokenKeys = add(lookUpRows(batch.key, batch.sequence), batch.position);
  const headKeys = add(
    reshape(batch.key, [B, 1, 1]),
    reshape(mul(range(A), config.max_position_embeddings), [A, 1]),
  );
  const queryKeys = add(headKeys, batch.positions);

  const dense = (name: string, x: Value) => denseLayer(weight, name, x);
  const norm = (name: string, x: Value) =>
    layerNorm(x, weight(`${name}.LayerNorm.weight`), weight(`${name}.LayerNorm.bias`), config.layer_norm_eps);

  /** [T] each token's row of [B · L, H]. */
  const places = add(mul(batch.sequence, L), batch.position);
  /** [T, H] -> [B, L, H] */
  const pad = (x: Value, rows = places) => reshape(placeRows(x, rows, product(B, L)), [B, L, H]);

  function embed(): Value {
    const words = lookUpRows(embeddingsOf(weight, batch.words), batch.word);
    const positions = takeRows(
      weight('embeddings.position_embeddings.weight'),
      add(batch.positions, firstPosition(config)),
    );
    const segment = takeRows(weight('embeddings.token_type_embeddings.weight'), integers([0]));
    const x = norm('embeddings', add(words, lookUpRows(add(positions, segment), batch.position)));
    return dropout(x, config.hidden_dropout_prob, 'embeddings', tokenKeys);
  }

  /** [T, H] -> [T, H] */
  function attend(self: string, x: Value): Value {
    const [q, k, v] = [dense(`${self}.query`, x), dense(`${self}.key`, x), dense(`${self}.value`, x)];
    return attention(q, k, v, grid, (weights) =>
      dropout(weights, config.attention_probs_dropout_prob, self, queryKeys),
    );
  }

  /**
   * [T, H] -> [B, H]: what `attend` gives at each first position. With one query there is no need to project
   * every token: q · (Wx) = (Wᵀq) · x, and Σ p · Wx = W · Σ p · x. The keys' bias shifts all scores alike.
   */
  function attendFromFirst(self: string, x: Value, first: Value): Value {
    const byHead = (part: string) => reshape(denseMatrix(weight, `${self}.${part}`), [A, D, H]);
    const padded = pad(x);
    const q = swapAxes(reshape(dense(`${self}.query`, first), [B, A, D])); // [A, B, D]
    const probes = swapAxes(matmul(q, byHead('key'))); // [B, A, H]
    const scores = matmul(probes, padded, { transposeB: true, scale: D ** -0.5 }); // [B, A, L]
    const weights = softmax(add(scores, reshape(batch.padding, [B, 1, L])));
    const kept = dropout(weights, config.attention_probs_dropout_prob, self, reshape(headKeys, [B, A]));
    const values = swapAxes(matmul(swapAxes(matmul(kept, padded)), byHead('value'), { transposeB: true }));
    // After dropout the weights no longer add up to 1, and the values' bias counts as often as they do.
    const biases = mul(rowSums(kept), reshape(weight(`${self}.value.bias`), [A, D]));
    return reshape(add(values, biases), [B, H]);
  }

  /** The rest of a layer, on the rows of `x` and what each attended to. */
  function transform(name: string, x: Value, attended: Value, keys: Value): Value {
    const addAndNorm = (part: string, residual: Value, y: Value) =>
      norm(part, add(residual, dropout(dense(`${part}.dense`, y), config.hidden_dropout_prob, part, keys)));
    const y = addAndNorm(`${name}.attention.output`, x, attended);
    return addAndNorm(`${name}.output`, y, gelu(dense(`${name}.intermediate.dense`, y)));
  }

  /** [B, H] from [B, L, H]. The softmax of a mask alone weighs the tokens that it leaves equally. */
  const mean = (padded: Value, mask: Value) =>
    reshape(matmul(softmax(reshape(mask, [B, 1, L])), padded), [B, H]);

  const namesOf = (layer: number) =>
    [`encoder.layer.${layer}`, `encoder.layer.${layer}.attention.self`] as const;
  let x = embed();
  for (let i = 0; i < layers - 1; i++) {
    const [name, self] = namesOf(i);
    x = transform(name, x, attend(self, x), tokenKeys);
  }

  // The last layer is finished only for the tokens that are read.
  const [name, self] = namesOf(layers - 1);
  if (pooling === 'first') {
    const first = takeRows(x, batch.first);
    return transform(name, first, attendFromFirst(self, x, first), batch.key);
  }
  if (pooling === 'mean') return mean(pad(transform(name, x, attend(self, x), tokenKeys)), batch.padding);
  const read = (rows: Value) => takeRows(rows, batch.target);
  const target = transform(name, read(x), read(attend(self, x)), read(tokenKeys));
  return mean(pad(target, read(places)), batch.targetPadding);
}
