import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { blobPath } from './blobs.ts';
import { checkStore, removeFaults } from './check-store.ts';
import { type Claim, writeClaim } from './claims.ts';
import { findGarbage } from './garbage.ts';
import { takeInventory } from './inventory.ts';
import { withLock } from './lock.ts';
import { withScratch } from './ownership.ts';
import { produce, recordPath } from './store.ts';
import { taskKey } from './task-record.ts';

const NOTHING = { keys: new Set<string>(), honours: () => false };

function createStore() {
  const store = scratchFolder();
  return {
    store,
    garbage: async (needs: Parameters<typeof findGarbage>[2] = NOTHING) =>
      (await findGarbage(store, await takeInventory(store), needs)).map(({ path }) => relative(store, path)),
    write: (file: string, content = 'x') => {
      mkdirSync(dirname(join(store, file)), { recursive: true });
      writeFileSync(join(store, file), content);
    },
    result: async (seed: number) => {
      const task = { kind: 'train', code: 'c'.repeat(64), settings: { seed }, inputs: {} };
      const { outputs } = await produce(store, task, (out) => {
        writeFileSync(join(out, 'own'), String(seed));
        writeFileSync(join(out, 'shared'), 'the same in all');
        return Promise.resolve({ facts: {}, log: [] });
      });
      return { key: taskKey(task), blob: blobPath(store, outputs[0]!.digest) };
    },
  };
}

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const sharded = (id: string) => `${id.slice(0, 2)}/${id}`;
const withoutMarks = (paths: string[]) => paths.filter((path) => !path.startsWith('written/'));

test('garbage is what no key or claim needs', async () => {
  const { store, write, result, garbage } = createStore();
  const [needed, claimed, old] = [await result(1), await result(2), await result(3)];
  const [abandoned, unfinished] = [sha256('abandoned'), sha256('unfinished')];
  await writeClaim(store, { workspace: 'other', pipeline: 'p', task: 'one', key: claimed.key });
  for (const key of [abandoned, unfinished])
    await writeClaim(store, { workspace: 'other', pipeline: 'p', task: 'two', key });
  const scratch = await withScratch(store, 'train', (folder) => Promise.resolve(relative(store, folder)));
  write(`${scratch}/model.json`);
  write(`checkpoints/${unfinished}.safetensors`);
  const left = [
    `checkpoints/${abandoned}.safetensors`,
    `checkpoints/${unfinished}.safetensors.77.tmp`,
    `${relative(store, needed.blob)}.${randomUUID()}.tmp`,
    `logs/train.${abandoned.slice(0, 8)}.log`,
  ];
  for (const file of left) write(file);

  const needs = { keys: new Set([needed.key]), honours: ({ workspace }: Claim) => workspace === 'other' };
  const stale = [relative(store, old.blob), `records/${sharded(old.key)}.json`, scratch, ...left];
  expect(withoutMarks(await garbage(needs)).sort()).toEqual(stale.sort());

  // Cut short after each file, gc still comes to an end with nothing left over.
  for (let next; (next = (await garbage(needs))[0]);) rmSync(join(store, next), { recursive: true });
  const marks = [old.key, abandoned, sha256('3')].map((id) => `written/${sharded(id)}.threadwise`);
  expect([...stale, ...marks].filter((path) => existsSync(join(store, path)))).toEqual([]);
  expect(await checkStore(store)).toMatchObject({ records: 2, blobs: 3, faults: [] });
});

test("others' files are neither garbage nor faults, however like ours they look", async () => {
  const { store, write, result, garbage } = createStore();
  const { key, blob } = await result(1);
  const ours = await garbage();
  const [id, outside] = [sha256('theirs'), scratchFolder()];
  for (const file of [
    'logs/x.20240101.log',
    `logs/kept/train.${key.slice(0, 8)}.log`,
    'scratch/train-backup/model.json',
    'scratch/report-latest',
    'scratch/train-0123456789ab-0123456789ab/model.json',
    `blobs/sha256/${id}`,
    `blobs/${sharded(id)}`,
    `blobs/${sharded(id)}.${randomUUID()}.tmp`,
    `blobs/${sharded(sha256('named otherwise'))}`,
    `blobs/copy/${sha256('1')}`,
    `${relative(store, blob)}.old.tmp`,
    `checked/${sharded(id)}`,
    `jobs/${id}/job.sh`,
    `claims/${id}.json`,
    `records/${sharded(id)}.json`,
    `records/backup/${key}.json`,
    `checkpoints/${id}.safetensors`,
    `checkpoints/best/${key}.safetensors`,
  ])
    write(file, 'theirs');
  write(`claims/${key}.json`, JSON.stringify({ workspace: 'w', pipeline: 'p', task: 't', key: id }));
  writeFileSync(join(outside, `${key}.safetensors`), 'theirs');
  for (const link of [`jobs/${key}`, 'checkpoints/elsewhere', 'scratch/train-linked'])
    symlinkSync(outside, join(store, link));

  expect(await garbage()).toEqual(ours);
  expect(await checkStore(store)).toMatchObject({ records: 1, blobs: 2, faults: [] });
});

test('a file stays ours when its record is destroyed', async () => {
  const { store, result, garbage } = createStore();
  const { key } = await result(1);
  const ours = await garbage();
  writeFileSync(recordPath(store, key), '');
  expect((await checkStore(store)).faults).toMatchObject([{ path: recordPath(store, key) }]);
  expect(await garbage()).toEqual(ours);
});

test('a store without marks is known by its records, also after a repair', async () => {
  const { store, result, garbage } = createStore();
  const { blob } = await result(1);
  const ours = withoutMarks(await garbage());
  rmSync(join(store, 'written'), { recursive: true });
  expect([ours.length, await garbage()]).toEqual([3, ours]);
  writeFileSync(blob, 'damaged');
  await removeFaults(store, (await checkStore(store)).faults);
  expect(withoutMarks(await garbage())).toEqual([`blobs/${sharded(sha256('the same in all'))}`]);
});

test('a result made while gc looks is kept, with the older blobs that it shares', async () => {
  const { store, result } = createStore();
  const old = await result(1);
  const inventory = await takeInventory(store);
  await result(2);
  const garbage = await findGarbage(store, inventory, NOTHING);
  expect(garbage.flatMap(({ what, path }) => (what === 'notes' ? [] : path))).toEqual([
    old.blob,
    recordPath(store, old.key),
  ]);
});

test('a running task stops gc, and the lock of a killed one does not', async () => {
  const { store, write } = createStore();
  const look = async () => findGarbage(store, await takeInventory(store), NOTHING);
  await expect(withLock(store, 'task', look, () => undefined)).rejects.toThrow('A run is using');
  write('locks/killed.lock');
  utimesSync(join(store, 'locks/killed.lock'), 1000, 1000);
  expect(await look()).toEqual([]);
});

test('the folder of a Slurm job is garbage once its task is not needed', async () => {
  const { store, write, garbage } = createStore();
  const [needed, old] = ['a'.repeat(64), 'b'.repeat(64)];
  for (const key of [old, needed]) await writeClaim(store, { workspace: 'w', pipeline: 'p', task: 't', key });
  for (const name of [needed, old, 'mine']) write(`jobs/${name}/job.sh`);
  expect(withoutMarks(await garbage({ keys: new Set(), honours: () => true }))).toEqual([`jobs/${old}`]);
});
