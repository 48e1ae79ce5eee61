import { open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Remote } from './remote.ts';
import { createFile, replaceFile, writeChunks } from './replace-file.ts';

export function folderRemote(folder: string): Remote {
  /** A folder that is not there, as when a share is not mounted, is not an empty one. */
  async function absent(error: unknown): Promise<undefined> {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    await stat(folder);
    return undefined;
  }
  return {
    url: folder,
    read: (name) =>
      open(join(folder, name)).then((file) => file.createReadStream({ highWaterMark: 1 << 20 }), absent),
    size: (name) => stat(join(folder, name)).then(({ size }) => size, absent),
    write: (name, chunks, signal) =>
      replaceFile(join(folder, name), (temporary) => writeChunks(temporary, chunks, signal)),
    create: (name, bytes, signal) =>
      createFile(join(folder, name), (temporary) => writeChunks(temporary, [bytes], signal)),
  };
}
