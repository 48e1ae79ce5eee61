import {
  createPredictor,
  type SessionOptions,
  type Value,
  type WeightLookup,
  type Weights,
  withFrozen,
} from '@threadwise/autograd';
import type { Progress, TaskContext } from '@threadwise/contracts';
import { divideFrozen } from '../encoders/frozen-weights.ts';
import { BATCH_FIELDS, type BatchField, packBatch } from '../encoders/packed-batch.ts';
import { countTokens, microBatches } from './micro-batches.ts';
import { createPace } from './pace.ts';
import { budgetFor, fallingBudget } from './token-budget.ts';

export type OnProgress = (progress: Omit<Progress, 'activity'>) => void | Promise<void>;

export type PassOptions = SessionOptions & Partial<Pick<TaskContext, 'log' | 'record'>>;

export interface ForwardPass {
  /** A row for each sequence, in the order given. */
  rows: (
    weights: Weights,
    sequences: readonly Int32Array[],
    progress?: OnProgress,
  ) => Promise<Float32Array[]>;
  release: () => Promise<void>;
}

/** Runs `forward`, which gives [B, width], on sequences sorted by length. `like` gives the shapes of the weights that each call is given. */
export async function createForwardPass(
  like: Weights,
  width: number,
  forward: (weight: WeightLookup, batch: Record<BatchField, Value>) => Value,
  options: PassOptions,
  fixed: Weights = new Map(),
): Promise<ForwardPass> {
  const { constants, given } = divideFrozen(fixed, options.device);
  const predictor = await createPredictor(
    new Map([...like, ...given]),
    {
      fields: BATCH_FIELDS,
      width,
      forward: (weight, batch) => forward(withFrozen(weight, constants), batch),
    },
    options,
  );
  // Not the budget of training, so that a model's predictions do not depend on that.
  const budget = budgetFor('auto', options.device);
  const withinMemory = fallingBudget(budget, (predictionBudget) => {
    options.log?.(`out of memory, so predicting with a token budget of ${predictionBudget}`);
    options.record?.({ predictionBudget });
  });
  const pace = createPace(like);
  return {
    async rows(weights, sequences, progress) {
      const items = sequences.map((tokens, index) => ({ tokens, index }));
      const result = new Array<Float32Array>(items.length);
      let done = 0;
      let tokensLeft = countTokens(items);
      for (const call of pace.calls(microBatches(items, budget), countTokens)) {
        const finished = call.flat();
        // Each group is cut up apart, so that how calls are sized changes no micro-batch.
        const { data } = await withinMemory(finished, (lowered) =>
          predictor.run(
            new Map([...weights, ...given]),
            call
              .flatMap((group) => microBatches(group, lowered))
              .map((group) => ({ lists: packBatch(group.map(({ tokens }) => tokens)), rows: group.length })),
          ),
        );
        finished.forEach(({ index }, row) => (result[index] = data.subarray(row * width, (row + 1) * width)));
        done += finished.length;
        tokensLeft -= countTokens(finished);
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
