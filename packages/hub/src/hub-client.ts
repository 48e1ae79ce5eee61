import { UserError } from '@threadwise/contracts';
import type { RequestInit, Response } from 'undici';
import type { FileName } from './encoder-files.ts';
import type { HubEnvironment } from './environment.ts';
import { failureOf, withRetries } from './retries.ts';

const MAX_REDIRECTS = 10;
const ANSWER_TIMEOUT_MS = 60_000;

export interface RemoteFile {
  name: FileName;
  url: string;
  commit: string;
  /** The file's name among the cache's blobs. On the hub it is a digest of the content. */
  etag: string;
  size: number;
}

/** What the hub knows of a file, or null if the repository or the file does not exist. */
export async function describeFile(
  hub: HubEnvironment,
  repository: string,
  revision: string,
  name: FileName,
): Promise<RemoteFile | null> {
  const url = `${hub.endpoint}/${repository}/resolve/${revision}/${name}`;
  const response = await withRetries(async () => {
    const answer = await head(hub, url);
    if (answer.status >= 400 && ![401, 403, 404].includes(answer.status)) throw failureOf(answer, name);
    return answer;
  });
  const { status, headers } = response;
  if (headers.get('x-error-code') === 'GatedRepo') {
    throw new UserError(
      `The encoder ${repository} is gated. Accept its terms at ${hub.endpoint}/${repository}, ` +
        'and set HF_TOKEN to an access token of that account.',
    );
  }
  // The hub answers 401 for an unknown repository, so as not to reveal private ones.
  if (status === 401 || status === 404) return null;
  if (status === 403) {
    throw new UserError(
      `${hub.endpoint} refuses the encoder ${repository} (403). Check the name (owner/name), that HF_TOKEN may ` +
        "read it, and that no proxy blocks the hub; or give the encoder's folder.",
    );
  }

  const commit = headers.get('x-repo-commit') ?? '';
  const etag = (headers.get('x-linked-etag') ?? headers.get('etag') ?? '').replace(/^W\/|"/g, '');
  const size = headers.get('x-linked-size') ?? headers.get('content-length') ?? '';
  // The commit and the etag become file names, so nothing else may pass for them.
  if (!/^[0-9a-f]{40}$/.test(commit) || !/^[\w-]+$/.test(etag) || !/^\d+$/.test(size)) {
    throw new Error('the server does not answer as a Hugging Face hub does');
  }
  return {
    name,
    url: `${hub.endpoint}/${repository}/resolve/${commit}/${name}`,
    commit,
    etag,
    size: Number(size),
  };
}

export interface Body {
  /** The place in the file of the first byte. */
  start: number;
  chunks: AsyncIterable<Uint8Array>;
}

/** A server may ignore `start`, and send all. `fetch` drops the token when a redirect leaves the hub. */
export async function openFile(hub: HubEnvironment, file: RemoteFile, start: number): Promise<Body> {
  const response = await request(hub, file.url, { headers: start > 0 ? { range: `bytes=${start}-` } : {} });
  if (response.ok && response.body)
    return { start: response.status === 206 ? start : 0, chunks: response.body };
  await response.body?.cancel();
  throw failureOf(response, file.name);
}

/** Follows redirects within the hub (a renamed repository), but not to its file servers, which lack the headers. */
async function head(hub: HubEnvironment, start: string): Promise<Response> {
  let url = new URL(start);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await request(hub, url, {
      method: 'HEAD',
      redirect: 'manual',
      signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
    });
    const location = response.headers.get('location');
    if (location === null || response.headers.has('x-linked-size')) return response;
    const next = new URL(location, url);
    if (next.origin !== url.origin) throw new Error(`the server redirects to ${next.origin}`);
    url = next;
  }
  throw new Error('the server redirects in a circle');
}

/** Node's own `fetch` ignores HTTPS_PROXY. The import is late, since most runs find the encoder in the cache. */
async function request(
  hub: HubEnvironment,
  url: string | URL,
  options: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> },
): Promise<Response> {
  // Once bundled, a CommonJS library that is imported late has only its default export.
  const { EnvHttpProxyAgent, fetch } = (await import('undici')).default;
  const headers = { ...options.headers, ...requestHeaders(hub) };
  return fetch(url, { ...options, headers, dispatcher: new EnvHttpProxyAgent() });
}

function requestHeaders({ token }: HubEnvironment): Record<string, string> {
  // `fetch` would quote the token in its own error.
  if (token && /[^!-~]/.test(token)) {
    throw new UserError(
      'The access token holds a space, a line break or a character outside ASCII. Set HF_TOKEN anew.',
    );
  }
  // Without compression, the stated length is the file's size.
  return { 'accept-encoding': 'identity', ...(token && { authorization: `Bearer ${token}` }) };
}
