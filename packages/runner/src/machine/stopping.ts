import { setMaxListeners } from 'node:events';

// The state here is the whole process's, as signals are.

/** Why a task did not finish: the user, Nx or Slurm asked this process to stop. It is no failure. */
export class Stopped extends Error {
  override name = 'Stopped';
  readonly signal: NodeJS.Signals;

  constructor(signal: NodeJS.Signals) {
    super(`Stopped by ${signal}`);
    this.signal = signal;
  }
}

const controller = new AbortController();
const unfinished = new Set<Promise<unknown>>();

/** Aborts with a `Stopped`. From then on no task starts. */
export const stopping = controller.signal;
setMaxListeners(0, stopping);

export function requestStop(signal: NodeJS.Signals): void {
  controller.abort(new Stopped(signal));
}

/** Runs work that winds itself up when `stopping` aborts, and that the process waits for before it exits. */
export async function beforeExit<T>(work: () => Promise<T>): Promise<T> {
  stopping.throwIfAborted();
  const promise = work();
  unfinished.add(promise);
  return promise.finally(() => unfinished.delete(promise));
}

export async function woundUp(): Promise<void> {
  await Promise.allSettled(unfinished);
}
