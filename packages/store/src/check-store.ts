import { rm } from 'node:fs/promises';
import { blobState, distrustBlob } from './blobs.ts';
import { listRecords, takeInventory } from './inventory.ts';
import { markWritten } from './ownership.ts';
import { readRecord } from './store.ts';
import { isWeights } from './task-record.ts';

export interface StoreCheck {
  blobs: number;
  records: number;
  /** No fault: they are fetched or trained when a task needs them. */
  absentWeights: number;
  /** `path` is the file that cannot be used. */
  faults: { path: string; fault: string }[];
  /** Files that the disk failed to read. They may well be whole, so neither they nor their records are faults. */
  unreadable: string[];
}

/** Reads every blob of ours in full, whatever is remembered of it, and every record. */
export async function checkStore(store: string): Promise<StoreCheck> {
  const { records, blobs } = await takeInventory(store);
  const faults: StoreCheck['faults'] = [];
  const unreadable: string[] = [];
  const kept = new Set<string>();
  for (const { path, id } of blobs) {
    await distrustBlob(store, id);
    const state = await blobState(store, id);
    if (state === 'damaged') faults.push({ path, fault: 'its bytes do not match its digest' });
    if (state === 'unreadable') unreadable.push(path);
    if (state === 'whole' || state === 'unreadable') kept.add(id);
  }

  let absentWeights = 0;
  for (const { path, id } of records) {
    let record;
    try {
      record = await readRecord(store, id);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EIO') throw error;
      unreadable.push(path);
      continue;
    }
    if (!record) {
      faults.push({ path, fault: 'it is not a record of the task that its name says' });
      continue;
    }
    const absent = record.outputs.filter(({ digest }) => !kept.has(digest)).map(({ name }) => name);
    const lost = absent.filter((name) => !isWeights(name));
    absentWeights += absent.length - lost.length;
    if (lost.length > 0)
      faults.push({ path, fault: `${record.ingredients.kind} has lost ${lost.join(', ')}` });
  }
  return { blobs: blobs.length, records: records.length, absentWeights, faults, unreadable };
}

/** The files of a record that is removed stay ours, for gc to free. */
export async function removeFaults(store: string, faults: StoreCheck['faults']): Promise<void> {
  const paths = new Set(faults.map(({ path }) => path));
  for (const { id } of (await listRecords(store)).filter(({ path }) => paths.has(path)))
    for (const { digest } of (await readRecord(store, id))?.outputs ?? []) await markWritten(store, digest);
  for (const path of paths) await rm(path, { force: true });
}
