import { lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { compareText } from '@threadwise/contracts';

export interface Entry {
  path: string;
  /** The digest or key that its name begins with. */
  id: string;
}

/** The files under one of a store's folders whose names match, with the first group as `id`. Links are left out. */
export async function listFiles(store: string, folder: string, pattern: RegExp): Promise<Entry[]> {
  const entries = await readdir(join(store, folder), { recursive: true, withFileTypes: true }).catch(none);
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort(compareText)
    .flatMap((path) => {
      const id = pattern.exec(basename(path))?.[1];
      return id === undefined ? [] : [{ path, id }];
    });
}

export const listBlobs = (store: string) => listFiles(store, 'blobs', /^([0-9a-f]{64})$/);
export const listRecords = (store: string) => listFiles(store, 'records', /^([0-9a-f]{64})\.json$/);

/** The paths directly in one of a store's folders. */
export async function listFolder(store: string, folder: string): Promise<string[]> {
  return (await readdir(join(store, folder)).catch(none)).map((name) => join(store, folder, name));
}

/** Of a file, or of all that a folder holds. What vanishes meanwhile counts for nothing. */
export async function sizeOf(path: string): Promise<number> {
  const found = await lstat(path).catch(() => undefined);
  if (!found?.isDirectory()) return found?.size ?? 0;
  let bytes = 0;
  for (const inner of await listFolder(path, '')) bytes += await sizeOf(inner);
  return bytes;
}

function none(error: unknown): never[] {
  if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  return [];
}
