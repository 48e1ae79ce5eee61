import { rmSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, open, readdir, rename } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { compareText, readJson, writeJson } from '@threadwise/contracts';
import * as z from 'zod';
import { digestFile } from './digest.ts';
import { replaceFile } from './replace-file.ts';
import { type Ingredients, TASK_RECORD, taskKey, type TaskRecord } from './task-record.ts';

// A store is a folder:
//   blobs/ab/<sha256>       a file's bytes, under their digest
//   records/ab/<key>.json   which blobs a task made
//   scratch/                the outputs of running tasks, on the same file system so that they can be renamed

export function blobPath(store: string, digest: string): string {
  return join(store, 'blobs', digest.slice(0, 2), digest);
}

function recordPath(store: string, key: string): string {
  return join(store, 'records', key.slice(0, 2), `${key}.json`);
}

/** A record that is damaged, or has lost a blob, counts as absent: the task runs again and replaces it. */
export async function findRecord(store: string, key: string): Promise<TaskRecord | undefined> {
  try {
    const record = await readJson(recordPath(store, key), TASK_RECORD);
    const whole = record.outputs.every(
      ({ digest, bytes }) => statSync(blobPath(store, digest)).size === bytes,
    );
    return whole ? record : undefined;
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    if (missing || error instanceof SyntaxError || error instanceof z.ZodError) return undefined;
    throw error;
  }
}

/** Has `make` fill an empty folder, and stores what it holds. The record comes last, and only after success. */
export async function produce(
  store: string,
  ingredients: Ingredients,
  make: (out: string) => Promise<Pick<TaskRecord, 'facts' | 'log'>>,
): Promise<TaskRecord> {
  await mkdir(join(store, 'scratch'), { recursive: true });
  const out = await mkdtemp(join(store, 'scratch', `${ingredients.kind}-`));
  const discard = () => rmSync(out, { recursive: true, force: true, maxRetries: 3 });
  process.once('exit', discard);
  try {
    const { facts, log } = await make(out);
    const outputs = [];
    for (const name of await filesUnder(out))
      outputs.push({ name, ...(await moveIn(store, join(out, name))) });
    const record = { ingredients, outputs, facts, log };
    await replaceFile(recordPath(store, taskKey(ingredients)), (path) =>
      writeJson(path, TASK_RECORD, record),
    );
    return record;
  } finally {
    process.off('exit', discard);
    discard();
  }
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
  await mkdir(dirname(blobPath(store, digest)), { recursive: true });
  await rename(path, blobPath(store, digest));
  return { digest, bytes };
}
