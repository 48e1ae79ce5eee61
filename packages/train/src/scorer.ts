import type { Weights } from '@threadwise/autograd';
import { columnCount, type EncoderModel } from '@threadwise/contracts';
import { logits } from '@threadwise/models';
import { createForwardPass, type OnProgress } from './forward-pass.ts';
import type { Runtime } from './runtime.ts';

export interface Scorer {
  /** Each sequence's logits, in the order given. */
  logits: (weights: Weights, sequences: readonly Int32Array[], progress?: OnProgress) => Promise<number[][]>;
  release: () => Promise<void>;
}

/** Runs a classifier without dropout. `like` gives the shapes of its weights. */
export async function createScorer(model: EncoderModel, like: Weights, options: Runtime): Promise<Scorer> {
  const { rows, release } = await createForwardPass(
    like,
    columnCount(model.space),
    (weight, batch) => logits(model, weight, batch),
    options,
  );
  return { logits: async (...given) => (await rows(...given)).map((row) => [...row]), release };
}
