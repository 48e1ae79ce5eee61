import type { Weights } from '@threadwise/autograd';
import type { EncoderModel } from '@threadwise/contracts';
import { columnCount } from '@threadwise/labels';
import { logits } from '../encoders/classifier.ts';
import type { Runtime } from '../runtime.ts';
import { createForwardPass, type OnProgress, type PassOptions } from './forward-pass.ts';

export interface Scorer {
  /** Each sequence's logits, in the order given. */
  logits: (weights: Weights, sequences: readonly Int32Array[], progress?: OnProgress) => Promise<number[][]>;
  release: () => Promise<void>;
}

/** Runs a classifier without dropout. `like` gives the shapes of the weights that may differ between calls, and `fixed` the rest. */
export async function createScorer(
  model: EncoderModel,
  like: Weights,
  options: PassOptions,
  fixed?: Weights,
): Promise<Scorer> {
  const { rows, release } = await createForwardPass(
    like,
    columnCount(model.space),
    (weight, batch) => logits(model, weight, batch),
    options,
    fixed,
  );
  return { logits: async (...given) => (await rows(...given)).map((row) => [...row]), release };
}

/** Adapters predict on the encoder that they were trained on, rounded as it was. */
export function optionsFor({ adapter }: EncoderModel, runtime: Runtime): Runtime {
  return adapter?.precision === 'int8' ? { ...runtime, precision: 'int8' } : runtime;
}
