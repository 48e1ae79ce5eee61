import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Tensor, Weights } from '@threadwise/autograd';
import type { Device, EncoderConfig } from '@threadwise/contracts';
import type { Pretrained } from '../model-kind.ts';
import type { Runtime } from '../runtime.ts';
import { embeddingMatrixIn } from './encoder-family.ts';
import { readEncoderWeights } from './encoder-weights.ts';
import { isOfHead } from './head.ts';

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
 * Weights that stay as they are go into a graph as constants, which the runtime packs once and a GPU keeps. On the CPU
 * the embedding matrix has nothing to gain by that copy, and is given at each call. So is the head, to keep it in fp32.
 */
export function divideFrozen(weights: Weights, device: Device): Record<'constants' | 'given', Weights> {
  const [constants, given] = [new Map<string, Tensor>(), new Map<string, Tensor>()];
  for (const [name, tensor] of weights) {
    const isGiven = isOfHead(name) || (name === embeddingMatrixIn(weights) && device === 'cpu');
    (isGiven ? given : constants).set(name, tensor);
  }
  return { constants, given };
}
