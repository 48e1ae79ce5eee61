import {
  type Dropout,
  logSoftmax,
  mul,
  NO_DROPOUT,
  reshape,
  softmax,
  sum,
  tanh,
  type Value,
  type WeightLookup,
  type Weights,
} from '@threadwise/autograd';
import { type EncoderModel, MARKERS } from '@threadwise/contracts';
import { encoderShapes, readEncoderWeights, readWeights, withMarkerRows } from './encoder-weights.ts';
import { encode } from './encoder.ts';
import { head, headShapes, newHead } from './head.ts';
import { BATCH_FIELDS, type BatchField } from './packed-batch.ts';

/** `targets` is [B · classes]: at each item's class, its share of the batch's loss; 0 elsewhere. */
export const LABELLED_FIELDS = { ...BATCH_FIELDS, targets: 'float32' } as const;
export type LabelledField = keyof typeof LABELLED_FIELDS;

export interface Noise {
  dropout: Dropout;
  headRate: number;
}

/** [B, classes]. Their softmax is the model's probabilities. */
export function logits(
  model: EncoderModel,
  weight: WeightLookup,
  batch: Record<BatchField, Value>,
  { dropout, headRate }: Noise = { dropout: NO_DROPOUT, headRate: 0 },
): Value {
  const z = head(weight, encode(model.encoder, weight, batch, dropout), dropout, headRate, batch.key);
  return model.output === 'double-softmax' ? tanh(z) : z;
}

/** Cross-entropy. The authors' loss takes the probabilities for logits, and so applies softmax twice. */
export function batchLoss(
  model: EncoderModel,
  weight: WeightLookup,
  batch: Record<LabelledField, Value>,
  noise?: Noise,
): Value {
  const z = logits(model, weight, batch, noise);
  const logProbabilities = logSoftmax(model.output === 'double-softmax' ? softmax(z) : z);
  return mul(sum(mul(logProbabilities, reshape(batch.targets, z.shape))), -1);
}

/** The pretrained encoder at `path`, with new marker rows and a new head. */
export async function initialWeights(model: EncoderModel, path: string, seed: number): Promise<Weights> {
  const encoder = withMarkerRows(await readEncoderWeights(path, model.encoder), seed);
  return new Map([...encoder, ...newHead(model.encoder.hidden_size, model.classes.length, seed)]);
}

/** The weights of a classifier that was trained and saved. */
export function readClassifierWeights({ encoder, classes }: EncoderModel, path: string): Promise<Weights> {
  const shapes = encoderShapes({ ...encoder, vocab_size: encoder.vocab_size + MARKERS.length });
  return readWeights(path, new Map([...shapes, ...headShapes(encoder.hidden_size, classes.length)]));
}
