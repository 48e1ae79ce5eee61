import { createPredictor, type SessionOptions, type Weights } from '@threadwise/autograd';
import { columnCount, type EncoderModel, type Progress } from '@threadwise/contracts';
import { BATCH_FIELDS, logits, packBatch } from '@threadwise/models';
import { countTokens, microBatches } from './micro-batches.ts';
import { createPace } from './pace.ts';
import { budgetFor } from './token-budget.ts';

export interface Scorer {
  /** Each sequence's logits, in the order given. */
  logits: (
    weights: Weights,
    sequences: readonly Int32Array[],
    progress?: (progress: Omit<Progress, 'activity'>) => void | Promise<void>,
  ) => Promise<number[][]>;
  release: () => Promise<void>;
}

/** Runs a classifier without dropout. `like` gives the shapes of its weights. */
export async function createScorer(
  model: EncoderModel,
  like: Weights,
  options: SessionOptions,
): Promise<Scorer> {
  const width = columnCount(model.space);
  const predictor = await createPredictor(
    like,
    { fields: BATCH_FIELDS, width, forward: (weight, batch) => logits(model, weight, batch) },
    options,
  );
  // Not the budget of training, so that a model's predictions do not depend on that.
  const budget = budgetFor('auto', options.device);
  const pace = createPace(like);
  return {
    async logits(weights, sequences, progress) {
      const items = sequences.map((tokens, index) => ({ tokens, index }));
      const result = new Array<number[]>(items.length);
      let done = 0;
      let tokensLeft = countTokens(items);
      for (const call of pace.calls(microBatches(items, budget), countTokens)) {
        const { data } = await predictor.run(
          weights,
          call.map((group) => ({ lists: packBatch(group.map(({ tokens }) => tokens)), rows: group.length })),
        );
        const scored = call.flat();
        scored.forEach(
          ({ index }, row) => (result[index] = [...data.subarray(row * width, (row + 1) * width)]),
        );
        done += scored.length;
        tokensLeft -= countTokens(scored);
        const tokensPerSecond = pace.tokensPerSecond();
        await progress?.({
          unit: 'item',
          done,
          total: items.length,
          tokensPerSecond,
          secondsLeft: tokensLeft / tokensPerSecond,
        });
      }
      return result;
    },
    release: predictor.release,
  };
}
