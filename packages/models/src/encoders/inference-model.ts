import { add, constant, mul, type Weights } from '@threadwise/autograd';
import type { Calibration, EncoderModel } from '@threadwise/contracts';
import { activate } from '../probabilities.ts';
import { paddedModel } from './padded-model.ts';

/** An ONNX file that holds its weights, from input_ids and attention_mask to what `calibrate` gives. */
export function inferenceModel(
  model: EncoderModel,
  weights: Weights,
  { temperature, biases }: Calibration,
): Uint8Array {
  const bias = constant({ data: Float32Array.from(biases), shape: [biases.length] });
  return paddedModel(model, weights, (logits) =>
    activate(model.space, add(mul(logits, 1 / temperature), bias)),
  );
}
