import { createHash, type Hash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Body } from './request.ts';
import { PassingFailure, withRetries } from './retries.ts';

const LOCK_RETRY_MS = 250;

interface Blob {
  name: string;
  etag: string;
  size: number;
}

/** Gives a file's content from the byte `start` on, or from an earlier one. */
export type Download = (start: number) => Promise<Body>;

/** Makes `blob` appear whole and checked, or not at all. What has come is kept for the next try, or the next process. */
export async function fetchBlob(blob: string, file: Blob, download: Download): Promise<void> {
  // Not Python's `<etag>.incomplete`, which is guarded by a kind of lock that Node.js cannot take.
  const part = `${blob}.threadwise.incomplete`;
  const received = () => statSync(part, { throwIfNoEntry: false })?.size ?? 0;

  async function finish(): Promise<void> {
    const hash = etagHash(file);
    // Only a digest can show that two parts belong together.
    const kept = hash ? received() : 0;
    if (kept === 0 || kept < file.size) await receive(part, await download(kept));
    const size = received();
    const fault = `${file.name} came with ${size} bytes in place of ${file.size}`;
    if (size < file.size) throw new PassingFailure(fault);
    if (hash) for await (const chunk of createReadStream(part)) hash.update(chunk as Buffer);
    if (size === file.size && (!hash || hash.digest('hex') === file.etag)) return rename(part, blob);
    await rm(part);
    // The fault may lie in what was kept. A fresh download that is wrong would be wrong again.
    throw new (kept > 0 ? PassingFailure : Error)(
      size === file.size ? `${file.name} came with the wrong checksum` : fault,
    );
  }

  await mkdir(dirname(blob), { recursive: true });
  const { lock } = (await import('proper-lockfile')).default;
  const take = () =>
    lock(part, { realpath: false, onCompromised: () => undefined }).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    });
  // A killed holder's lock lapses after ten seconds.
  let release;
  while (!(release = await take())) await setTimeout(LOCK_RETRY_MS);
  try {
    if (!existsSync(blob)) await withRetries(finish, received);
  } finally {
    await release().catch(() => undefined);
  }
}

/** Each byte goes to its own place, so a process that wakes to find its lock taken over damages nothing. */
async function receive(part: string, { start, chunks }: Body): Promise<void> {
  const file = await open(part, start === 0 ? 'w' : 'r+');
  try {
    let position = start;
    for await (const chunk of chunks) {
      for (const first = position; position < first + chunk.length;)
        position += (await file.write(chunk, position - first, null, position)).bytesWritten;
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** The hub's etag is SHA-256 for a large file and git's blob id for a small one. A mirror's may be neither. */
function etagHash({ etag, size }: Blob): Hash | null {
  if (/^[0-9a-f]{64}$/.test(etag)) return createHash('sha256');
  if (/^[0-9a-f]{40}$/.test(etag)) return createHash('sha1').update(`blob ${size}\0`);
  return null;
}
