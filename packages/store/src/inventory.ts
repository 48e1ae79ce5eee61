import { createReadStream, type Dirent } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { compareText } from '@threadwise/lists';
import { claimPath, readClaim } from './claims.ts';
import { isScratchName } from './ownership.ts';
import { readRecord } from './store.ts';

/** Room for the names of a large encoder's tensors. */
const HEADER_BYTES = 1 << 20;

export interface Entry {
  path: string;
  /** The digest or key in its name. */
  id: string;
}

export type Inventory = Awaited<ReturnType<typeof takeInventory>>;

/**
 * What threadwise wrote in a store, by the rule of ownership.ts: all that gc or a repair may delete. Records are
 * listed before blobs, so that a run beside us has written the blobs of each.
 */
export async function takeInventory(store: string) {
  const records = await listRecords(store);
  const marks = await listSharded(store, 'written', /^([0-9a-f]{64})\.threadwise$/);
  const known = new Set(marks.map(({ id }) => id));
  for (const { claim } of await listClaims(store)) known.add(claim.key);
  for (const { id } of records) {
    const record = await readRecord(store, id).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'EIO') throw error;
      // It stays in the list, for its reader to report.
      known.add(id);
    });
    if (record) for (const own of [id, ...record.outputs.map(({ digest }) => digest)]) known.add(own);
  }
  const checkpoints = await list(store, 'checkpoints', /^([0-9a-f]{64})\.safetensors$/);
  for (const { path, id } of checkpoints) if (!known.has(id) && (await isCheckpoint(path))) known.add(id);

  const own = (entries: Entry[]) => entries.filter(({ id }) => known.has(id));
  const shortIds = new Set([...known].map((id) => id.slice(0, 8)));
  const temporaries = own([
    ...(await listSharded(store, 'blobs', /^([0-9a-f]{64})\.[0-9a-f-]{36}\.tmp$/)),
    ...(await listSharded(store, 'records', /^([0-9a-f]{64})\.json\.[0-9a-f-]{36}\.tmp$/)),
    ...(await list(store, 'checkpoints', /^([0-9a-f]{64})\.safetensors\.\d+\.tmp$/)),
  ]);
  const scratch = (await list(store, 'scratch', /(.+)/, isFolder)).filter(({ id }) => isScratchName(id));
  return {
    records: own(records),
    blobs: own(await listSharded(store, 'blobs', /^([0-9a-f]{64})$/)),
    notes: own(await listSharded(store, 'checked', /^([0-9a-f]{64})$/)),
    checkpoints: own(checkpoints),
    jobs: own(await list(store, 'jobs', /^([0-9a-f]{64})$/, isFolder)),
    logs: (await list(store, 'logs', /\.([0-9a-f]{8})\.log$/)).filter(({ id }) => shortIds.has(id)),
    scratch: [...scratch, ...temporaries].map(({ path }) => path),
    marks,
  };
}

/** The files that lie where a record would, whoever wrote them. */
export const listRecords = (store: string) => listSharded(store, 'records', /^([0-9a-f]{64})\.json$/);

/** A claim is ours if its content gives its name. */
export async function listClaims(store: string) {
  const claims = [];
  for (const { path } of await list(store, 'claims', /^([0-9a-f]{64})\.json$/)) {
    const claim = await readClaim(path);
    if (claim && claimPath(store, claim) === path) claims.push({ path, claim });
  }
  return claims;
}

/** By the two entries that end the header of a checkpoint, and of no model. */
async function isCheckpoint(path: string): Promise<boolean> {
  const header = await text(createReadStream(path, { end: HEADER_BYTES })).catch(() => '');
  return /"counters":\{"dtype":"I32",[^{}]*\},"digest":\{"dtype":"I32","shape":\[32\],/.test(header);
}

const isFile = (entry: Dirent) => entry.isFile();
const isFolder = (entry: Dirent) => entry.isDirectory();

/** What lies directly in a folder and matches, with the first group as `id`. Links are left out. */
async function list(store: string, folder: string, pattern: RegExp, isWanted = isFile): Promise<Entry[]> {
  return (await entriesOf(join(store, folder))).filter(isWanted).flatMap(({ name }) => {
    const id = pattern.exec(name)?.[1];
    return id === undefined ? [] : [{ path: join(store, folder, name), id }];
  });
}

/** As `list`, for files that lie in a folder named after the first two digits of their id. */
async function listSharded(store: string, folder: string, pattern: RegExp): Promise<Entry[]> {
  const entries = [];
  for (const shard of await list(store, folder, /^([0-9a-f]{2})$/, isFolder))
    entries.push((await list(shard.path, '', pattern)).filter(({ id }) => id.startsWith(shard.id)));
  return entries.flat();
}

/** The paths directly in one of a store's folders. */
export async function listFolder(store: string, folder: string): Promise<string[]> {
  return (await entriesOf(join(store, folder))).map(({ name }) => join(store, folder, name));
}

/** Of a file, or of all that a folder holds. What vanishes meanwhile counts for nothing. */
export async function sizeOf(path: string): Promise<number> {
  const found = await lstat(path).catch(() => undefined);
  if (!found?.isDirectory()) return found?.size ?? 0;
  let bytes = 0;
  for (const inner of await listFolder(path, '')) bytes += await sizeOf(inner);
  return bytes;
}

async function entriesOf(folder: string): Promise<Dirent[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    if (!['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return [];
  });
  return entries.sort((a, b) => compareText(a.name, b.name));
}
