import { availableParallelism } from 'node:os';
import { chooseDevice, type SessionOptions } from '@threadwise/autograd';
import type { TaskContext } from '@threadwise/contracts';

export interface Runtime extends SessionOptions {
  /** Hears of each lower token budget, when the device has run out of memory in a pass without gradients. */
  predictionBudgetLowered?: (budget: number) => void;
}

/** Settles the device and the threads, and records both beside the result. */
export async function chooseRuntime(context: TaskContext): Promise<Runtime> {
  const { device, reason } = await chooseDevice(context.device);
  if (reason !== null) context.log(`using ${device}, since ${reason}`);
  const runtime = { device, threads: context.threads ?? availableParallelism() };
  context.record(runtime);
  return {
    ...runtime,
    predictionBudgetLowered(predictionBudget) {
      context.log(`out of memory, so predicting with a token budget of ${predictionBudget}`);
      context.record({ predictionBudget });
    },
  };
}
