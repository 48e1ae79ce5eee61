/**
 * Each session keeps the device's memory that it has once used, and the binding cannot ask for it back. So training
 * may leave none for validation. A session that runs out closes the device's others and tries again; they open anew
 * when they are next run. Only one that runs out alone has been given too much.
 */

import type { Device } from '@threadwise/contracts';
import pLimit from 'p-limit';
import type { AnyTensor, Tensor } from './value.ts';

export interface Session {
  /** One tensor for each input, in order. It blocks the event loop, and its results are fresh copies. */
  run: (inputs: readonly AnyTensor[]) => Promise<Tensor[]>;
  release: () => Promise<void>;
}

interface Holder {
  device: Device;
  close: () => Promise<void>;
}

/** The open sessions that are not running. Weakly held, so that one which is dropped unreleased can be collected. */
const idle = new Set<WeakRef<Holder>>();

export async function sharingMemory(device: Device, open: () => Promise<Session>): Promise<Session> {
  let session: Session | undefined;
  const holder: Holder = {
    device,
    async close() {
      const closing = session;
      session = undefined;
      idle.delete(reference);
      await closing?.release();
    },
  };
  const reference = new WeakRef(holder);

  async function attempt<T>(work: (opened: Session) => Promise<T>): Promise<T> {
    idle.delete(reference);
    try {
      return await work((session ??= await open()));
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      const others = [...idle]
        .flatMap((other) => other.deref() ?? [])
        .filter((other) => other.device === device);
      for (const one of [holder, ...others]) await one.close();
      if (others.length === 0) throw error;
      return await attempt(work);
    } finally {
      if (session) idle.add(reference);
    }
  }
  await attempt(() => Promise.resolve());
  // In turn, so that no call finds its session closed by another's failure.
  const inTurn = pLimit(1);
  return { run: (tensors) => inTurn(() => attempt((opened) => opened.run(tensors))), release: holder.close };
}

/** By the words of the runtime's allocator, of CUDA and its libraries, of WebGPU, and of C++. */
export function isOutOfMemory(error: unknown): boolean {
  return (
    error instanceof Error &&
    /Failed to allocate memory|out.?of.?(device.)?memory|alloc(ation)?.failed|exceeds the max buffer size|bad_alloc/i.test(
      error.message,
    )
  );
}
