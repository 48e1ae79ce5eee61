import { UserError } from '@threadwise/contracts';
import type { Response } from 'undici';
import type { HubEnvironment } from './environment.ts';
import { request } from './request.ts';
import { failureOf, withRetries } from './retries.ts';

const MAX_REDIRECTS = 10;
const ANSWER_TIMEOUT_MS = 60_000;

export interface RemoteFile {
  name: string;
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
  name: string,
): Promise<RemoteFile | null> {
  const url = `${hub.endpoint}/${repository}/resolve/${encodeURIComponent(revision)}/${name}`;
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

/** Follows redirects within the hub (a renamed repository), but not to its file servers, which lack the headers. */
async function head(hub: HubEnvironment, start: string): Promise<Response> {
  let url = new URL(start);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await request(url, {
      headers: tokenHeader(hub),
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

export function tokenHeader({ token }: HubEnvironment): Record<string, string> {
  // `fetch` would quote the token in its own error.
  if (token && /[^!-~]/.test(token)) {
    throw new UserError(
      'The access token holds a space, a line break or a character outside ASCII. Set HF_TOKEN anew.',
    );
  }
  return token ? { authorization: `Bearer ${token}` } : {};
}
