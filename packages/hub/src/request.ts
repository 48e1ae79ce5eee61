import type { Progress } from '@threadwise/contracts';
import type { RequestInit, Response } from 'undici';
import { failureOf } from './retries.ts';

export interface Body {
  /** The place in the file of the first byte. */
  start: number;
  chunks: AsyncIterable<Uint8Array>;
}

type Headers = Record<string, string>;

/** Node's own `fetch` ignores HTTPS_PROXY. The import is late, since most runs download nothing. */
export async function request(
  url: string | URL,
  options: Omit<RequestInit, 'headers'> & { headers?: Headers } = {},
): Promise<Response> {
  // Once bundled, a CommonJS library that is imported late has only its default export.
  const { EnvHttpProxyAgent, fetch } = (await import('undici')).default;
  // Without compression, the stated length is the file's size.
  const headers = { ...options.headers, 'accept-encoding': 'identity' };
  return fetch(url, { ...options, headers, dispatcher: new EnvHttpProxyAgent() });
}

/** A server may ignore `start`, and send all. `fetch` drops a token when a redirect leaves its server. */
export async function openBody(
  file: { name: string; url: string },
  start: number,
  headers: Headers = {},
): Promise<Body> {
  const response = await request(file.url, {
    headers: { ...headers, ...(start > 0 && { range: `bytes=${start}-` }) },
  });
  if (response.ok && response.body)
    return { start: response.status === 206 ? start : 0, chunks: response.body };
  await response.body?.cancel();
  throw failureOf(response, file.name);
}

const PROGRESS_INTERVAL_MS = 100;

export function withProgress(
  file: { name: string; size: number },
  { start, chunks }: Body,
  progress: (progress: Progress) => void,
): Body {
  async function* counted(): AsyncIterable<Uint8Array> {
    let done = start;
    let reportedAt = -Infinity;
    for await (const chunk of chunks) {
      done += chunk.length;
      if (done === file.size || performance.now() - reportedAt >= PROGRESS_INTERVAL_MS) {
        reportedAt = performance.now();
        progress({ activity: `downloading ${file.name}`, unit: 'byte', done, total: file.size });
      }
      yield chunk;
    }
  }
  return { start, chunks: counted() };
}
