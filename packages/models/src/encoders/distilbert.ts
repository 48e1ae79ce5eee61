/** DistilBERT (Sanh et al. 2019): BERT with no segments, and no dropout on the output of attention. */
import { add, attention, gelu, lookUpRows, type Value } from '@threadwise/autograd';
import type { ConfigOf } from '@threadwise/contracts';
import { eachLayer, type EncoderFamily, type Pass, withBiases } from './encoder-family.ts';
import { type Layer, transformerParts } from './transformer.ts';

type Config = ConfigOf<'distilbert'>;

export const distilbert: EncoderFamily<Config> = {
  withDropout: (config, rate) => ({ ...config, dropout: rate, attention_dropout: rate }),
  shapes,
  adaptable: {
    all: /(_lin|lin\d)\.weight$/,
    attention: /_lin\.weight$/,
    'query-value': /\.[qv]_lin\.weight$/,
  },
  encode,
};

function shapes(config: Config): Map<string, number[]> {
  const { dim: H, hidden_dim: inner } = config;
  return new Map([
    ['embeddings.word_embeddings.weight', [config.vocab_size, H]],
    ['embeddings.position_embeddings.weight', [config.max_position_embeddings, H]],
    ...withBiases({ 'embeddings.LayerNorm': [H] }),
    ...eachLayer(config, (i) => `transformer.layer.${i}`).flatMap((layer) =>
      withBiases({
        [`${layer}.attention.q_lin`]: [H, H],
        [`${layer}.attention.k_lin`]: [H, H],
        [`${layer}.attention.v_lin`]: [H, H],
        [`${layer}.attention.out_lin`]: [H, H],
        [`${layer}.sa_layer_norm`]: [H],
        [`${layer}.ffn.lin1`]: [inner, H],
        [`${layer}.ffn.lin2`]: [H, inner],
        [`${layer}.output_layer_norm`]: [H],
      }),
    ),
  ]);
}

function encode(config: Config, pass: Pass): Value {
  const { batch, dropout } = pass;
  const parts = transformerParts(config, pass, 1e-12);
  const { dense, norm } = parts;

  const layer = (name: string): Layer => ({
    attend(x) {
      const project = (part: string) => dense(`${name}.attention.${part}_lin`, x);
      return attention(
        project('q'),
        project('k'),
        project('v'),
        parts.grid,
        parts.dropWeights(config.attention_dropout, name),
      );
    },
    finish(x, attended, keys) {
      const y = norm(`${name}.sa_layer_norm`, add(x, dense(`${name}.attention.out_lin`, attended)));
      const fed = dense(`${name}.ffn.lin2`, gelu(dense(`${name}.ffn.lin1`, y)));
      return norm(`${name}.output_layer_norm`, add(y, dropout(fed, config.dropout, `${name}.ffn`, keys)));
    },
  });

  const embedded = norm(
    'embeddings.LayerNorm',
    add(parts.words(), lookUpRows(parts.positions(), batch.position)),
  );
  return parts.stack(
    dropout(embedded, config.dropout, 'embeddings', parts.tokenKeys),
    eachLayer(config, (i) => layer(`transformer.layer.${i}`)),
  );
}
