import { createHash } from 'node:crypto';
import { readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { digestFile } from './digest.ts';
import { replaceText } from './replace-file.ts';
import { stampOf } from './stamp.ts';

/** A smaller blob is read as quickly as the note on it. */
const LARGE_BYTES = 256 << 10;

export class DamagedFile extends Error {}

export function blobPath(store: string, digest: string): string {
  return join(store, 'blobs', digest.slice(0, 2), digest);
}

function notePath(store: string, digest: string): string {
  return join(store, 'checked', digest.slice(0, 2), digest);
}

/** Whether the blob is there, with the bytes that its name says. */
export async function hasBlob(store: string, digest: string): Promise<boolean> {
  return (await blobState(store, digest)) === 'whole';
}

/** A large blob is read again only if its stamp changes. */
export async function blobState(
  store: string,
  digest: string,
): Promise<'whole' | 'absent' | 'damaged' | 'unreadable'> {
  const [path, note] = [blobPath(store, digest), notePath(store, digest)];
  try {
    const stamp = stampOf(await stat(path, { bigint: true }), LARGE_BYTES);
    if (stamp && (await readFile(note, 'utf8').catch(() => '')) === stamp) return 'whole';
    if ((await digestFile(path)) !== digest) return 'damaged';
    // A note only saves time, so a full disk or a read-only store is no error here.
    if (stamp) await replaceText(note, stamp).catch(() => undefined);
    return 'whole';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return 'absent';
    if (code === 'EIO') return 'unreadable';
    throw error;
  }
}

/** Has the next `hasBlob` read the blob. A failing disk changes bytes and leaves the stamp as it was. */
export function distrustBlob(store: string, digest: string): Promise<void> {
  return rm(notePath(store, digest), { force: true });
}

/** Passes the chunks on, and fails in place of ending unless they were the file that was expected. */
export async function* checked(
  chunks: AsyncIterable<Buffer>,
  { name, digest, bytes }: { name: string; digest: string; bytes: number },
): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  let seen = 0;
  for await (const chunk of chunks) {
    if ((seen += chunk.length) > bytes) break;
    hash.update(chunk);
    yield chunk;
  }
  if (seen !== bytes || hash.digest('hex') !== digest)
    throw new DamagedFile(`${name} (${digest.slice(0, 12)}) does not match its digest`);
}
