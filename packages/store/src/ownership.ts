// A store may be any folder, so a likely name proves nothing. A file is ours if its content or its name's check
// digits say so, or if it lies exactly where we put a key or digest that we are known to have written.
import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { digestJson } from './digest.ts';
import { removeAfter } from './on-exit.ts';

/** Notes that files named after this key or digest are ours. It outlasts the record or claim that says so too. */
export async function markWritten(store: string, id: string): Promise<void> {
  const path = join(store, 'written', id.slice(0, 2), `${id}.threadwise`);
  await mkdir(dirname(path), { recursive: true });
  // A teammate's mark may be read-only.
  await writeFile(path, '', { flag: 'wx' }).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  });
}

const sealed = (stem: string) => `${stem}-${digestJson(['threadwise', stem]).slice(0, 12)}`;

export function isScratchName(name: string): boolean {
  return name === sealed(name.slice(0, name.lastIndexOf('-')));
}

/** Lends `work` an empty folder in the store. Its name begins with `purpose`. */
export async function withScratch<T>(
  store: string,
  purpose: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = join(store, 'scratch', sealed(`${purpose}-${randomBytes(6).toString('hex')}`));
  await mkdir(dirname(folder), { recursive: true });
  await mkdir(folder, { mode: 0o700 });
  return removeAfter(folder, () => work(folder));
}
