import { isOutOfMemory, providerOf } from '@threadwise/autograd';
import { type Device, type TrainSettings, UserError } from '@threadwise/contracts';

/** It follows the kind of device and never the free memory, so that a run repeats. */
export function budgetFor(setting: TrainSettings['tokenBudget'], device: Device, adapters = false): number {
  return setting === 'auto' ? providerOf(device).tokenBudget[adapters ? 'adapters' : 'whole'] : setting;
}

/** Runs `attempt`, which batches `items`, at the budget in force. */
export type WithinMemory = <T>(
  items: readonly { tokens: Int32Array }[],
  attempt: (budget: number) => Promise<T>,
) => Promise<T>;

/** Halves the budget, for good, whenever the device runs out of memory, until each item goes alone. */
export function fallingBudget(budget: number, lowered?: (budget: number) => void): WithinMemory {
  return async (items, attempt) => {
    for (;;) {
      try {
        return await attempt(budget);
      } catch (error) {
        if (!isOutOfMemory(error)) throw error;
        if (items.every(({ tokens }) => budget < 2 * tokens.length)) {
          throw new UserError(
            'The device ran out of memory even with one item at a time. Close other programs that use it, ' +
              'lower maxTokens, or use a smaller encoder.',
          );
        }
        budget = Math.floor(budget / 2);
        lowered?.(budget);
      }
    }
  };
}
