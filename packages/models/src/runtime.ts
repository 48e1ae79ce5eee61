import type { Precision, TaskContext } from '@threadwise/contracts';

/** A session, or plain data. */
type Kept = object & { release?: () => Promise<void> };

/** Where models run, and the sessions that they keep open between calls. */
export interface Runtime extends TaskContext {
  release: () => Promise<void>;
  precision?: Precision;
  /** What `open` gave the first time that this key was asked for. */
  keep: <T extends object>(key: unknown, open: () => Promise<T>) => Promise<T>;
}

export function openRuntime(context: Omit<Runtime, 'keep' | 'release'>): Runtime {
  const kept = new Map<unknown, Promise<Kept>>();
  return {
    ...context,
    keep: <T extends object>(key: unknown, open: () => Promise<T>) =>
      (kept.get(key) ?? kept.set(key, open()).get(key)) as Promise<T>,
    async release() {
      for (const one of await Promise.allSettled(kept.values()))
        if (one.status === 'fulfilled') await one.value.release?.();
    },
  };
}

export async function withRuntime<T>(
  context: TaskContext,
  work: (runtime: Runtime) => Promise<T>,
): Promise<T> {
  const runtime = openRuntime(context);
  return work(runtime).finally(runtime.release);
}
