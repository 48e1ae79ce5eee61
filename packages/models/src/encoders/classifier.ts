import {
  type Dropout,
  NO_DROPOUT,
  reshape,
  tanh,
  type Value,
  type WeightLookup,
  type Weights,
} from '@threadwise/autograd';
import { type EncoderModel, MARKERS } from '@threadwise/contracts';
import { columnCount } from '@threadwise/labels';
import { headLoss } from '../losses.ts';
import type { Pretrained } from '../model-kind.ts';
import { adapterShapes, newAdapters } from './adapter-weights.ts';
import { randomEncoder, readEncoderWeights, readWeights, withMarkerRows } from './encoder-weights.ts';
import { familyOf } from './families.ts';
import { head, headShapes, newHead } from './head.ts';
import { BATCH_FIELDS, type BatchField } from './packed-batch.ts';

/** `truth` and `negatives` are [B · C], from `targetsOf`. `share` is [B]: each item's weight in its batch's mean. */
export const LABELLED_FIELDS = {
  ...BATCH_FIELDS,
  truth: 'float32',
  negatives: 'float32',
  share: 'float32',
} as const;
export type LabelledField = keyof typeof LABELLED_FIELDS;

export interface Noise {
  dropout: Dropout;
  headRate: number;
}

/** [B, C]. `activate` makes probabilities of them. */
export function logits(
  model: EncoderModel,
  weight: WeightLookup,
  batch: Record<BatchField, Value>,
  { dropout, headRate }: Noise = { dropout: NO_DROPOUT, headRate: 0 },
): Value {
  const x = familyOf(model.encoder).encode(model.encoder, { weight, batch, dropout, pooling: model.pooling });
  const z = head(weight, x, dropout, headRate, batch.key, model.headForm);
  return model.output === 'double-softmax' ? tanh(z) : z;
}

export function batchLoss(
  model: EncoderModel,
  weight: WeightLookup,
  batch: Record<LabelledField, Value>,
  noise?: Noise,
): Value {
  const z = logits(model, weight, batch, noise);
  const targets = { truth: reshape(batch.truth, z.shape), negatives: reshape(batch.negatives, z.shape) };
  return headLoss(model, z, targets, reshape(batch.share, [z.shape[0]!, 1]));
}

/** The pretrained encoder at `path`, with new marker rows and a new head. */
export async function initialWeights(model: EncoderModel, path: string, seed: number): Promise<Weights> {
  return withNewParts(model, await readEncoderWeights(path, model.encoder), seed);
}

/** All that trains beside a frozen encoder. */
export function initialAdapters({ encoder, space, adapter, headForm }: EncoderModel, seed: number): Weights {
  return new Map([
    ...newAdapters(encoder, adapter!, seed),
    ...newHead(encoder.hidden_size, columnCount(space), seed, headForm),
  ]);
}

export function randomWeights(model: EncoderModel, seed: number): Weights {
  return withNewParts(model, randomEncoder(model.encoder, seed), seed);
}

function withNewParts({ encoder, space, headForm }: EncoderModel, weights: Weights, seed: number): Weights {
  return new Map([
    ...withMarkerRows(weights, seed),
    ...newHead(encoder.hidden_size, columnCount(space), seed, headForm),
  ]);
}

/** The weights of a classifier that was trained and saved. */
export function readClassifierWeights(
  { encoder, space, adapter, headForm }: EncoderModel,
  path: string,
): Promise<Weights> {
  const shapes = adapter
    ? adapterShapes(encoder, adapter)
    : familyOf(encoder).shapes({ ...encoder, vocab_size: encoder.vocab_size + MARKERS.length });
  return readWeights(
    path,
    new Map([...shapes, ...headShapes(encoder.hidden_size, columnCount(space), headForm)]),
  );
}

export interface FineTuned extends EncoderModel {
  /** Those that were trained. */
  weights: Weights;
  /** Under adapters. */
  pretrained?: Pretrained;
}
