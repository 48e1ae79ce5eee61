import { UserError } from '@threadwise/contracts';
import { digestFile, rememberedDigest } from '@threadwise/store';
import pLimit from 'p-limit';
import type { KnownFile } from './outcome.ts';

const OPEN_FILES = 16;

/** Data is read in full every time: an edit that keeps a file's size and time is still seen. */
export function digestSourceFiles(store: string, files: Omit<KnownFile, 'digest'>[]): Promise<KnownFile[]> {
  return pLimit(OPEN_FILES).map(files, async ({ path, source }) => {
    const digest = await (source === 'encoder' ? rememberedDigest(store, path) : digestFile(path));
    return { path, source, digest };
  });
}

/** A result is stored under digests that were taken before its task ran, so its inputs must still have them. */
export async function checkUnchanged(store: string, files: KnownFile[]): Promise<void> {
  const before = files.filter(({ source }) => source !== undefined);
  const changed = (await digestSourceFiles(store, before)).find(
    ({ digest }, i) => digest !== before[i]!.digest,
  );
  if (changed) throw new UserError(`${changed.path} changed during the run. Run the pipeline again.`);
}
