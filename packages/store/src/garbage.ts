import { lstat } from 'node:fs/promises';
import { UserError } from '@threadwise/contracts';
import type { Claim } from './claims.ts';
import { type Inventory, listClaims, listFolder, listRecords, sizeOf } from './inventory.ts';
import { readRecord } from './store.ts';

/** Holders touch their locks every few seconds. The rest is room for machines whose clocks differ. */
const LIVE_LOCK_MS = 30_000;

export interface Garbage {
  what: 'results' | 'files' | 'checkpoints' | 'scratch' | 'logs' | 'notes';
  path: string;
  bytes: number;
  /** The kind of task, for a result. */
  kind?: string;
}

export interface Needs {
  keys: ReadonlySet<string>;
  /** Whether the key of a claim is needed too. */
  honours: (claim: Claim) => boolean;
}

/**
 * `inventory` is taken before the needs are worked out, so that nothing made meanwhile is in it. What proves a file
 * to be ours comes after that file, so that a gc that is cut short can be finished by the next.
 */
export async function findGarbage(store: string, inventory: Inventory, needs: Needs): Promise<Garbage[]> {
  await refuseIfBusy(store);
  const garbage: Garbage[] = [];
  const add = async (what: Garbage['what'], path: string, kind?: string) =>
    garbage.push({ what, path, bytes: await sizeOf(path), kind });

  const keys = new Set(needs.keys);
  const lapsed: string[] = [];
  for (const { path, claim } of await listClaims(store)) {
    if (needs.honours(claim)) keys.add(claim.key);
    else lapsed.push(path);
  }

  const listed = new Set(inventory.records.map(({ id }) => id));
  const digests = new Set<string>();
  const results: { path: string; kind: string }[] = [];
  for (const { path, id } of await listRecords(store)) {
    const record = await readRecord(store, id);
    if (keys.has(id) || !listed.has(id)) for (const { digest } of record?.outputs ?? []) digests.add(digest);
    else results.push({ path, kind: record?.ingredients.kind ?? 'damaged' });
  }
  const shortKeys = new Set([...keys].map((key) => key.slice(0, 8)));
  for (const { path, id } of inventory.blobs) if (!digests.has(id)) await add('files', path);
  for (const { path, id } of inventory.checkpoints) if (!keys.has(id)) await add('checkpoints', path);
  for (const path of inventory.scratch) await add('scratch', path);
  // A needed task's job may be waiting in Slurm's queue, with no driver and no lock to show it.
  for (const { path, id } of inventory.jobs) if (!keys.has(id)) await add('scratch', path);
  for (const { path, id } of inventory.logs) if (!shortKeys.has(id)) await add('logs', path);
  for (const { path, id } of inventory.notes) if (!digests.has(id)) await add('notes', path);
  for (const { path, kind } of results) await add('results', path, kind);
  for (const path of lapsed) await add('notes', path);
  for (const { path, id } of inventory.marks) if (!keys.has(id) && !digests.has(id)) await add('notes', path);
  return garbage;
}

/** Whatever writes to scratch, or puts blobs ahead of their record, holds a lock meanwhile. */
async function refuseIfBusy(store: string): Promise<void> {
  for (const path of await listFolder(store, 'locks')) {
    const touched = (await lstat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (Date.now() - touched >= LIVE_LOCK_MS) continue;
    throw new UserError(
      `A run is using ${store}. Try again when it has ended, or ${LIVE_LOCK_MS / 1000} s after it was killed.`,
    );
  }
}
