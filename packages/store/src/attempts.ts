import { setTimeout as sleep } from 'node:timers/promises';
import { isUserError } from '@threadwise/contracts';

const PAUSES_MS = [200, 800];

/** The remote could not be reached, refused, or fell silent. */
export class RemoteFailure extends Error {
  override name = 'RemoteFailure';
}

export interface Attempt {
  signal: AbortSignal;
  /** Passes the chunks on. Each is a sign of life. */
  watch: (chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer>;
}

/**
 * Tries `work` three times. A remote that gives no sign of life for `patienceMs` is given up at once, since each
 * further try would cost as long again.
 */
export async function attempt<T>(patienceMs: number, work: (attempt: Attempt) => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    const stopper = new AbortController();
    let timer: NodeJS.Timeout;
    const silence = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new RemoteFailure(`no answer in ${patienceMs / 1000} s`)), patienceMs);
    });
    async function* watch(chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        stopper.signal.throwIfAborted();
        timer.refresh();
        yield chunk;
      }
    }
    try {
      return await Promise.race([silence, work({ signal: stopper.signal, watch })]);
    } catch (error) {
      stopper.abort();
      if (error instanceof RemoteFailure || isUserError(error)) throw error;
      if (tries === PAUSES_MS.length) throw new RemoteFailure(describe(error), { cause: error });
    } finally {
      clearTimeout(timer!);
    }
    await sleep(PAUSES_MS[tries]);
  }
}

/** A server chooses these words, so nothing in them may be obeyed by a terminal. */
function describe(error: unknown): string {
  const { message, code, name } = error as NodeJS.ErrnoException;
  return (message || (code ?? name)).replace(/\p{Cc}+/gu, ' ').replace(/\.$/, '');
}
