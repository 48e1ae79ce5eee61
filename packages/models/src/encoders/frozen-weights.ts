import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Tensor, Weights } from '@threadwise/autograd';
import type { EncoderConfig, Precision } from '@threadwise/contracts';
import type { Pretrained } from '../model-kind.ts';
import type { Runtime } from '../runtime.ts';
import { EMBEDDING_MATRIX } from './encoder-family.ts';
import { readEncoderWeights } from './encoder-weights.ts';
import { isOfHead } from './head.ts';

/** An ONNX file holds at most 2 GB. */
const MOST_CONSTANT_BYTES = 1.8e9;

/** A pretrained encoder, read once for all the models that share it. */
export interface FrozenEncoder {
  weights: Weights;
  /** The SHA-256 of its file. */
  digest: string;
}

export function openFrozen(
  { weights: path }: Pretrained,
  config: EncoderConfig,
  { keep }: Runtime,
): Promise<FrozenEncoder> {
  return keep(`frozen ${path}`, async () => {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 22 }))
      hash.update(chunk as Buffer);
    return {
      weights: await readEncoderWeights(path, config),
      digest: hash.digest('hex'),
    };
  });
}

/**
 * Weights that stay as they are go into a graph as constants, which the runtime packs once. The embedding matrix has
 * nothing to gain by that copy, and is given at each call, as is whatever would not fit. So is the head, to keep it in fp32.
 */
export function divideFrozen(
  weights: Weights,
  precision: Precision | undefined,
): Record<'constants' | 'given', Weights> {
  const [constants, given] = [new Map<string, Tensor>(), new Map<string, Tensor>()];
  let bytes = 0;
  for (const [name, tensor] of weights) {
    const isLayer = name !== EMBEDDING_MATRIX && !isOfHead(name);
    if (isLayer) bytes += tensor.data.byteLength / (precision === 'int8' ? 2 : 1);
    (isLayer && bytes < MOST_CONSTANT_BYTES ? constants : given).set(name, tensor);
  }
  return { constants, given };
}
