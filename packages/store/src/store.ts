import { statSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { compareText } from '@threadwise/lists';
import { blobPath, hasBlob } from './blobs.ts';
import { digestFile } from './digest.ts';
import { markWritten, withScratch } from './ownership.ts';
import { replaceText } from './replace-file.ts';
import {
  type Ingredients,
  isWeights,
  parseRecord,
  recordText,
  taskKey,
  type TaskRecord,
} from './task-record.ts';

// docs/architecture.md lists the folders of a store.

export function recordPath(store: string, key: string): string {
  return join(store, 'records', key.slice(0, 2), `${key}.json`);
}

/** The record as it is written, whatever has become of its blobs. A damaged one counts as absent. */
export async function readRecord(store: string, key: string): Promise<TaskRecord | undefined> {
  const path = recordPath(store, key);
  try {
    return parseRecord(await readFile(path, 'utf8'), key, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/**
 * A record with a lost or damaged blob counts as absent: the task runs again and replaces it. Weights are the
 * exception, and are not even read: whoever needs them asks `hasBlob`.
 */
export async function findRecord(store: string, key: string): Promise<TaskRecord | undefined> {
  const record = await readRecord(store, key);
  for (const { name, digest } of record?.outputs ?? [])
    if (!isWeights(name) && !(await hasBlob(store, digest))) return undefined;
  return record;
}

export async function writeRecord(store: string, record: TaskRecord): Promise<void> {
  const key = taskKey(record.ingredients);
  await markWritten(store, key);
  await replaceText(recordPath(store, key), recordText(record));
}

/**
 * Has `make` fill an empty folder, and stores what it holds. The folder is in the store, so that its files can be
 * renamed into place. The record comes last, and only after success.
 */
export function produce(
  store: string,
  ingredients: Ingredients,
  make: (out: string) => Promise<Pick<TaskRecord, 'facts' | 'log'>>,
): Promise<TaskRecord> {
  return withScratch(store, ingredients.kind, async (out) => {
    const { facts, log } = await make(out);
    const outputs = [];
    for (const name of await filesUnder(out))
      outputs.push({ name, ...(await moveIn(store, join(out, name))) });
    const record = { ingredients, outputs, facts, log };
    await writeRecord(store, record);
    return record;
  });
}

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .sort(compareText);
}

async function moveIn(store: string, path: string): Promise<{ digest: string; bytes: number }> {
  // Flushed first: after a power cut, a record must not name bytes that never reached the disk.
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
  const [digest, bytes] = [await digestFile(path), statSync(path).size];
  await markWritten(store, digest);
  await mkdir(dirname(blobPath(store, digest)), { recursive: true });
  await rename(path, blobPath(store, digest));
  return { digest, bytes };
}
