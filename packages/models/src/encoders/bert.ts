/** BERT, RoBERTa, XLM-R, CamemBERT and ELECTRA. transformer.ts names the sizes. */
import {
  add,
  attention,
  type Dropout,
  gelu,
  integers,
  lookUpRows,
  matmul,
  mul,
  reshape,
  rowSums,
  softmax,
  swapAxes,
  takeRows,
  type Value,
} from '@threadwise/autograd';
import type { ConfigOf, EncoderConfig } from '@threadwise/contracts';
import { denseMatrix } from './adapters.ts';
import { eachLayer, type EncoderFamily, type Pass, withBertDropout, withBiases } from './encoder-family.ts';
import { type Layer, transformerParts } from './transformer.ts';

type Config = ConfigOf<'bert'>;

export const bert: EncoderFamily<Config> = {
  withDropout: withBertDropout,
  shapes,
  adaptable: {
    all: /(query|key|value|dense)\.weight$/,
    attention: /attention\.(self\.\w+|output\.dense)\.weight$/,
    'query-value': /(query|value)\.weight$/,
  },
  encode,
};

function shapes(config: Config): Map<string, number[]> {
  const { hidden_size: H, embedding_size: E = H } = config;
  return new Map([
    ['embeddings.word_embeddings.weight', [config.vocab_size, E]],
    ['embeddings.position_embeddings.weight', [config.max_position_embeddings, E]],
    ['embeddings.token_type_embeddings.weight', [config.type_vocab_size, E]],
    ...withBiases({ 'embeddings.LayerNorm': [E], ...(E !== H && { embeddings_project: [H, E] }) }),
    ...bertLayerShapes(config),
  ]);
}

/** The weights of BERT's layers. DeBERTa's are the same, with a `suffix` on the names of the three projections. */
export function bertLayerShapes(config: EncoderConfig, suffix = ''): [string, number[]][] {
  const { hidden_size: H, intermediate_size: inner } = config;
  return eachLayer(config, (i) => `encoder.layer.${i}`).flatMap((layer) =>
    withBiases({
      [`${layer}.attention.self.query${suffix}`]: [H, H],
      [`${layer}.attention.self.key${suffix}`]: [H, H],
      [`${layer}.attention.self.value${suffix}`]: [H, H],
      [`${layer}.attention.output.dense`]: [H, H],
      [`${layer}.attention.output.LayerNorm`]: [H],
      [`${layer}.intermediate.dense`]: [inner, H],
      [`${layer}.output.dense`]: [H, inner],
      [`${layer}.output.LayerNorm`]: [H],
    }),
  );
}

function encode(config: Config, pass: Pass): Value {
  const { weight, batch, dropout } = pass;
  const parts = transformerParts(config, pass, config.layer_norm_eps);
  const {
    sizes: { B, L, H, A, D },
    dense,
    norm,
    pad,
    headKeys,
  } = parts;

  function embed(): Value {
    const segment = takeRows(weight('embeddings.token_type_embeddings.weight'), integers([0]));
    const summed = add(parts.words(), lookUpRows(add(parts.positions(), segment), batch.position));
    const x = dropout(
      norm('embeddings.LayerNorm', summed),
      config.hidden_dropout_prob,
      'embeddings',
      parts.tokenKeys,
    );
    return x.shape[1] === H ? x : dense('embeddings_project', x);
  }

  function attend(self: string, x: Value): Value {
    const [q, k, v] = [dense(`${self}.query`, x), dense(`${self}.key`, x), dense(`${self}.value`, x)];
    return attention(q, k, v, parts.grid, parts.dropWeights(config.attention_probs_dropout_prob, self));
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

  const layer = (name: string): Layer => ({
    attend: (x) => attend(`${name}.attention.self`, x),
    attendFromFirst: (x, first) => attendFromFirst(`${name}.attention.self`, x, first),
    finish: finishAsBert(name, parts, dropout, config.hidden_dropout_prob),
  });
  return parts.stack(
    embed(),
    eachLayer(config, (i) => layer(`encoder.layer.${i}`)),
  );
}

/** The output of attention and the feed-forward net, each added to its input and then normalised. */
export function finishAsBert(
  layer: string,
  { dense, norm }: ReturnType<typeof transformerParts>,
  dropout: Dropout,
  rate: number,
): Layer['finish'] {
  return (x, attended, keys) => {
    const addAndNorm = (part: string, residual: Value, y: Value) =>
      norm(`${part}.LayerNorm`, add(residual, dropout(dense(`${part}.dense`, y), rate, part, keys)));
    const y = addAndNorm(`${layer}.attention.output`, x, attended);
    return addAndNorm(`${layer}.output`, y, gelu(dense(`${layer}.intermediate.dense`, y)));
  };
}
