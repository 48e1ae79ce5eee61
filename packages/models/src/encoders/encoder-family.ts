import type { Dropout, Value, WeightLookup } from '@threadwise/autograd';
import type { ADAPTED_LAYERS, EncoderConfig, EncoderModel } from '@threadwise/contracts';
import type { BatchField } from './packed-batch.ts';

/** The whole border between a family of encoders and all that trains or runs it. */
export interface EncoderFamily {
  /** The config with all its dropout set to one rate. */
  withDropout(config: EncoderConfig, rate: number): EncoderConfig;
  /** Every weight that the encoder reads. The embedding matrix is named EMBEDDING_MATRIX. */
  shapes(config: EncoderConfig): Map<string, number[]>;
  /** Each matches the matrices of the dense layers that this choice adapts. */
  adaptable: Record<(typeof ADAPTED_LAYERS)[number], RegExp>;
  /** A weight's name in `shapes`, from the one that a checkpoint gives it. */
  rename(stored: string): string;
  /** [B, H]: the last layer's vector at each sequence's first position, or its mean over all tokens or the target's. */
  encode(
    config: EncoderConfig,
    weight: WeightLookup,
    batch: Record<BatchField, Value>,
    dropout: Dropout,
    pooling: EncoderModel['pooling'],
  ): Value;
}

export const EMBEDDING_MATRIX = 'embeddings.word_embeddings.weight';
