import type { Dropout, Value, WeightLookup } from '@threadwise/autograd';
import { ADAPTED_LAYERS, type EncoderConfig, type EncoderModel } from '@threadwise/contracts';
import type { BatchField } from './packed-batch.ts';

/** All that one pass of an encoder reads, besides its config. */
export interface Pass {
  weight: WeightLookup;
  batch: Record<BatchField, Value>;
  dropout: Dropout;
  pooling: EncoderModel['pooling'];
}

/** The whole border between a family of encoders and all that trains or runs it. */
export interface EncoderFamily<Config = EncoderConfig> {
  /** The config with all its dropout set to one rate. */
  withDropout(config: Config, rate: number): Config;
  /** Every weight that the encoder reads, under the names of its transformers class. */
  shapes(config: Config): Map<string, number[]>;
  /** Each matches the matrices of the dense layers that this choice adapts. */
  adaptable: Record<(typeof ADAPTED_LAYERS)[number], RegExp>;
  /** [B, H]: the last layer's vector at each sequence's first position, or its mean over all tokens or the target's. */
  encode(config: Config, pass: Pass): Value;
}

const EMBEDDING_MATRICES = ['embeddings.word_embeddings.weight', 'embeddings.tok_embeddings.weight'];

/** The name of the embedding matrix, if it is among the weights. */
export function embeddingMatrixIn(weights: { has: (name: string) => boolean }): string | undefined {
  return EMBEDDING_MATRICES.find((name) => weights.has(name));
}

/** Each layer's weight, with a bias for each of its rows. */
export function withBiases(layers: Record<string, number[]>): [string, number[]][] {
  return Object.entries(layers).flatMap(([name, shape]): [string, number[]][] => [
    [`${name}.weight`, shape],
    [`${name}.bias`, [shape[0]!]],
  ]);
}

export function eachLayer<T>({ num_hidden_layers: length }: EncoderConfig, make: (i: number) => T): T[] {
  return Array.from({ length }, (_, i) => make(i));
}

/** For the families that have BERT's two keys. */
export function withBertDropout<Config>(config: Config, rate: number): Config {
  return { ...config, hidden_dropout_prob: rate, attention_probs_dropout_prob: rate };
}
