import { lstat } from 'node:fs/promises';
import { basename } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { type Claim, readClaim } from './claims.ts';
import { listBlobs, listFiles, listFolder, listRecords, sizeOf } from './inventory.ts';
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

export type Inventory = Awaited<ReturnType<typeof takeInventory>>;

/**
 * All that gc may delete. It is listed before the needs are worked out, so that nothing made meanwhile is in it.
 * Only names that we write are listed, since a store may be a folder that holds other things too.
 */
export async function takeInventory(store: string, kinds: readonly string[]) {
  const temporaries = [];
  for (const folder of ['blobs', 'records', 'checkpoints'])
    temporaries.push(await listFiles(store, folder, /^([0-9a-f]{64})\..+\.tmp$/));
  const scratch = (await listFolder(store, 'scratch')).filter((path) =>
    kinds.includes(/^(.+)-\w{6}$/.exec(basename(path))?.[1] ?? ''),
  );
  return {
    records: await listRecords(store),
    blobs: await listBlobs(store),
    notes: await listFiles(store, 'checked', /^([0-9a-f]{64})$/),
    checkpoints: await listFiles(store, 'checkpoints', /^([0-9a-f]{64})\.safetensors$/),
    jobs: (await listFolder(store, 'jobs')).filter((path) => /^[0-9a-f]{64}$/.test(basename(path))),
    logs: await listFiles(store, 'logs', /\.([0-9a-f]{8})\.log$/),
    scratch: [...scratch, ...temporaries.flat().map(({ path }) => path)],
  };
}

/** Records come before their blobs, so that a gc that is cut short leaves no record without them. */
export async function findGarbage(store: string, inventory: Inventory, needs: Needs): Promise<Garbage[]> {
  await refuseIfBusy(store);
  const garbage: Garbage[] = [];
  const add = async (what: Garbage['what'], path: string, kind?: string) =>
    garbage.push({ what, path, bytes: await sizeOf(path), kind });

  const keys = new Set(needs.keys);
  const lapsed: string[] = [];
  for (const { path } of await listFiles(store, 'claims', /^([0-9a-f]{64})\.json$/)) {
    const claim = await readClaim(path);
    if (claim && needs.honours(claim)) keys.add(claim.key);
    else lapsed.push(path);
  }

  const listed = new Set(inventory.records.map(({ id }) => id));
  const digests = new Set<string>();
  for (const { path, id } of await listRecords(store)) {
    const record = await readRecord(store, id);
    if (keys.has(id) || !listed.has(id)) for (const { digest } of record?.outputs ?? []) digests.add(digest);
    else await add('results', path, record?.ingredients.kind ?? 'damaged');
  }
  const shortKeys = new Set([...keys].map((key) => key.slice(0, 8)));
  for (const { path, id } of inventory.blobs) if (!digests.has(id)) await add('files', path);
  for (const { path, id } of inventory.checkpoints) if (!keys.has(id)) await add('checkpoints', path);
  for (const path of inventory.scratch) await add('scratch', path);
  // A needed task's job may be waiting in Slurm's queue, with no driver and no lock to show it.
  for (const path of inventory.jobs) if (!keys.has(basename(path))) await add('scratch', path);
  for (const { path, id } of inventory.logs) if (!shortKeys.has(id)) await add('logs', path);
  for (const { path, id } of inventory.notes) if (!digests.has(id)) await add('notes', path);
  for (const path of lapsed) await add('notes', path);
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
