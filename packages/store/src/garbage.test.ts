import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import {
  blobPath,
  type Claim,
  findGarbage,
  produce,
  recordPath,
  takeInventory,
  taskKey,
  withLock,
  writeClaim,
} from './index.ts';

const NOTHING = { keys: new Set<string>(), honours: () => false };

function createStore() {
  const store = scratchFolder();
  return {
    store,
    write: (file: string) => {
      mkdirSync(dirname(join(store, file)), { recursive: true });
      writeFileSync(join(store, file), 'x');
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

test('garbage is what no key or claim needs, and never a file that is not ours', async () => {
  const { store, write, result } = createStore();
  const [needed, claimed, old] = [await result(1), await result(2), await result(3)];
  const unfinished = 'a'.repeat(64);
  await writeClaim(store, { workspace: 'other', pipeline: 'p', task: 'one', key: claimed.key });
  await writeClaim(store, { workspace: 'other', pipeline: 'p', task: 'two', key: unfinished });
  const stale = [
    relative(store, recordPath(store, old.key)),
    relative(store, old.blob),
    `checkpoints/${old.key}.safetensors`,
    'scratch/train-AbC123',
    `checkpoints/${unfinished}.safetensors.77.tmp`,
    `logs/train.${old.key.slice(0, 8)}.log`,
  ];
  for (const file of stale.slice(2)) write(file.startsWith('scratch') ? `${file}/model.json` : file);
  for (const file of [`checkpoints/${unfinished}.safetensors`, 'scratch/my-thesis', 'blobs/notes.txt'])
    write(file);

  const needs = { keys: new Set([needed.key]), honours: ({ workspace }: Claim) => workspace === 'other' };
  const garbage = await findGarbage(store, await takeInventory(store, ['train']), needs);
  expect(garbage.map(({ path }) => relative(store, path))).toEqual(stale);
  expect(garbage[3]!.bytes).toBe(1);
});

test('a result made while gc looks is kept, with the older blobs that it shares', async () => {
  const { store, result } = createStore();
  const old = await result(1);
  const inventory = await takeInventory(store, ['train']);
  await result(2);
  const garbage = await findGarbage(store, inventory, NOTHING);
  expect(garbage.map(({ path }) => path)).toEqual([recordPath(store, old.key), old.blob]);
});

test('a running task stops gc, and the lock of a killed one does not', async () => {
  const { store, write } = createStore();
  const look = async () => findGarbage(store, await takeInventory(store, []), NOTHING);
  await expect(withLock(store, 'task', look, () => undefined)).rejects.toThrow('A run is using');
  write('locks/killed.lock');
  utimesSync(join(store, 'locks/killed.lock'), 1000, 1000);
  expect(await look()).toEqual([]);
});

test('the folder of a Slurm job is garbage once its task is not needed', async () => {
  const { store, write } = createStore();
  const [needed, old] = ['a'.repeat(64), 'b'.repeat(64)];
  for (const name of [needed, old, 'mine']) write(`jobs/${name}/job.sh`);
  const garbage = await findGarbage(store, await takeInventory(store, []), {
    ...NOTHING,
    keys: new Set([needed]),
  });
  expect(garbage.map(({ path }) => relative(store, path))).toEqual([`jobs/${old}`]);
});
