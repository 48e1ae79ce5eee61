import { setTimeout } from 'node:timers/promises';
import type { Response } from 'undici';

const PAUSES_MS = [500, 1000, 2000, 4000];
/** The hub counts requests in windows of five minutes. */
const LONGEST_PAUSE_MS = 300_000;
/** A connection that broke. One that cannot be made at all is reported at once. */
const BROKEN =
  /^(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_(SOCKET|BODY_TIMEOUT|HEADERS_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH))$/;

/** A failure that another try may mend. */
export class PassingFailure extends Error {
  /** How long the server asks to be left alone. */
  waitMs = 0;
}

export function failureOf({ status, headers }: Response, name: string): Error {
  const message = `the server answered ${status} for ${name}`;
  if (status !== 408 && status !== 429 && status < 500) return new Error(message);
  const seconds = status === 429 ? /\bt=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1] : undefined;
  const waitMs = 1000 * (Number(headers.get('retry-after') ?? seconds) || 0);
  return Object.assign(new PassingFailure(message), { waitMs });
}

/** Tries `work` five times in a row. A try that takes `reached` further than any before starts the count anew. */
export async function withRetries<T>(work: () => Promise<T>, reached = () => 0): Promise<T> {
  for (let failures = 0, furthest = reached(); ; failures++) {
    try {
      return await work();
    } catch (error) {
      const { code = '' } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      if (!(error instanceof PassingFailure) && !BROKEN.test(code)) throw error;
      if (reached() > furthest) [failures, furthest] = [0, reached()];
      const pause = Math.max(PAUSES_MS[failures] ?? Infinity, (error as Partial<PassingFailure>).waitMs ?? 0);
      if (pause > LONGEST_PAUSE_MS) throw error;
      await setTimeout(pause);
    }
  }
}

/** `fetch` says only that it failed, and keeps why in the cause. */
export function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  return cause instanceof Error && cause.message ? cause.message : message;
}
