import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, open, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { removeAfter } from './on-exit.ts';

type Write = (temporary: string) => Promise<void>;

/** Has `write` fill a temporary file, then renames it: a reader finds the old file or the new, never a part. */
export function replaceFile(path: string, write: Write): Promise<void> {
  return viaTemporary(path, write, (temporary) => rename(temporary, path));
}

/** As `replaceFile`, but leaves a file that is there, and then gives false. A link, unlike a rename, replaces nothing. */
export function createFile(path: string, write: Write): Promise<boolean> {
  return viaTemporary(path, write, async (temporary) => {
    try {
      await link(temporary, path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST' || existsSync(path)) return false;
      // Some file systems have no links.
      await rename(temporary, path);
    }
    return true;
  });
}

async function viaTemporary<T>(
  path: string,
  write: Write,
  settle: (temporary: string) => Promise<T>,
): Promise<T> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  return removeAfter(temporary, async () => {
    await write(temporary);
    return settle(temporary);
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
