import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { removeAfter } from './on-exit.ts';

/** Has `write` fill a temporary file, then renames it: a reader finds the old file or the new, never a part. */
export async function replaceFile(path: string, write: (temporary: string) => Promise<void>): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await removeAfter(temporary, async () => {
    await write(temporary);
    await rename(temporary, path);
  });
}

export function replaceText(path: string, text: string): Promise<void> {
  return replaceFile(path, (temporary) => writeFile(temporary, text));
}

/**
 * Streams into a file, which is opened first. A stream that opened it itself could do so after its source had
 * failed and the file had been removed, and so leave it behind.
 */
export async function writeChunks(
  path: string,
  chunks: AsyncIterable<Buffer | string> | Buffer[],
  signal?: AbortSignal,
): Promise<void> {
  const file = await open(path, 'w');
  await pipeline(chunks, file.createWriteStream({ flush: true }), { signal });
}
