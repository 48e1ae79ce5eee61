import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { blobPath, hasBlob } from './blobs.ts';
import { checkStore } from './check-store.ts';
import * as digests from './digest.ts';
import { digestFile } from './digest.ts';
import { withLock } from './lock.ts';
import { markWritten } from './ownership.ts';
import { rememberedDigest } from './remembered-digest.ts';
import { replaceFile } from './replace-file.ts';
import * as records from './store.ts';
import { findRecord, produce } from './store.ts';
import { taskKey } from './task-record.ts';

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const TASK = {
  kind: 'train',
  code: sha256('code'),
  settings: { a: 1, b: [1, 2] },
  inputs: { x: sha256('x') },
};
const KEY = taskKey(TASK);

function writeOutputs(out: string) {
  mkdirSync(join(out, 'tables'));
  writeFileSync(join(out, 'tables', 'b.csv'), 'bee');
  writeFileSync(join(out, 'a.json'), 'a');
  return Promise.resolve({ facts: { device: 'cpu' }, log: ['done'] });
}

test('a key ignores the order of keys, and nothing else', () => {
  expect(taskKey({ ...TASK, settings: { b: [1, 2], a: 1 } })).toBe(KEY);
  const changes = [
    { kind: 'trial' },
    { code: sha256('other') },
    { settings: { a: 1, b: [2, 1] } },
    { settings: { a: '1', b: [1, 2] } },
    { inputs: { y: sha256('x') } },
    { inputs: { x: sha256('y') } },
  ];
  for (const change of changes) expect(taskKey({ ...TASK, ...change })).not.toBe(KEY);
});

test('outputs are stored by content, and found by key', async () => {
  const store = scratchFolder();
  expect(await findRecord(store, KEY)).toBeUndefined();
  await produce(store, TASK, writeOutputs);
  expect(await findRecord(store, KEY)).toEqual({
    ingredients: TASK,
    outputs: [
      { name: 'a.json', digest: sha256('a'), bytes: 1 },
      { name: 'tables/b.csv', digest: sha256('bee'), bytes: 3 },
    ],
    facts: { device: 'cpu' },
    log: ['done'],
  });
  expect(readFileSync(blobPath(store, sha256('bee')), 'utf8')).toBe('bee');
});

test('a task that fails halfway leaves nothing', async () => {
  const store = scratchFolder();
  const failing = (out: string) => writeOutputs(out).then(() => Promise.reject(new Error('no')));
  await expect(produce(store, TASK, failing)).rejects.toThrow('no');
  expect(readdirSync(store, { recursive: true })).toEqual(['scratch']);
});

const recordOf = (store: string) => join(store, 'records', KEY.slice(0, 2), `${KEY}.json`);
const editRecord = (store: string, from: string, to: string) =>
  writeFileSync(recordOf(store), readFileSync(recordOf(store), 'utf8').replace(from, to));

test.each<[string, (store: string) => void]>([
  ['a lost blob', (store) => rmSync(blobPath(store, sha256('a')))],
  ['a cut blob', (store) => writeFileSync(blobPath(store, sha256('bee')), 'b')],
  [
    'a blob with other bytes of the same size',
    (store) => writeFileSync(blobPath(store, sha256('bee')), 'bed'),
  ],
  ['a record with a changed setting', (store) => editRecord(store, '"a": 1', '"a": 2')],
  ['a record with a damaged format tag', (store) => editRecord(store, 'task-record', 'task-rec0rd')],
  ['an output that leads out of its folder', (store) => editRecord(store, 'tables/b.csv', '../b.csv')],
  ['an output with an absolute path', (store) => editRecord(store, 'tables/b.csv', '/b.csv')],
  ['a cut record', (store) => writeFileSync(recordOf(store), '{"for')],
])('%s is a miss, and the next run mends it', async (_name, damage) => {
  const store = scratchFolder();
  const record = await produce(store, TASK, writeOutputs);
  damage(store);
  expect(await findRecord(store, KEY)).toBeUndefined();
  await produce(store, TASK, writeOutputs);
  expect(await findRecord(store, KEY)).toEqual(record);
});

test('a record counts without its weights', async () => {
  const store = scratchFolder();
  const record = await produce(store, TASK, (out) => {
    writeFileSync(join(out, 'model.safetensors'), 'weights');
    return writeOutputs(out);
  });
  rmSync(blobPath(store, sha256('weights')));
  expect(await findRecord(store, KEY)).toEqual(record);
  expect(await hasBlob(store, sha256('weights'))).toBe(false);
});

test('a large blob is read once, and again after an edit that keeps its size and modification time', async () => {
  const store = scratchFolder();
  const text = 'x'.repeat(1 << 20);
  const path = blobPath(store, sha256(text));
  const write = (content: string) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    utimesSync(path, 1000, 1000);
  };
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => statSync(path).ctimeMs + 60_000);
  const reads = vi.spyOn(digests, 'digestFile');
  onTestFinished(() => [clock, reads].forEach((spy) => spy.mockRestore()));

  write(text);
  expect([await hasBlob(store, sha256(text)), await hasBlob(store, sha256(text))]).toEqual([true, true]);
  expect(reads).toHaveBeenCalledOnce();
  await markWritten(store, sha256(text));
  expect((await checkStore(store)).faults).toEqual([]);
  expect(reads).toHaveBeenCalledTimes(2);
  for (const { ctimeMs } = statSync(path); statSync(path).ctimeMs === ctimeMs;) write(text.toUpperCase());
  expect(await hasBlob(store, sha256(text))).toBe(false);
});

test('a record of a later format is refused, not overwritten', async () => {
  const store = scratchFolder();
  await produce(store, TASK, writeOutputs);
  writeFileSync(recordOf(store), '{"format": "threadwise/task-record/2"}');
  await expect(findRecord(store, KEY)).rejects.toThrow('upgrade');
});

test('a remembered digest does not survive an edit that keeps the size and the modification time', async () => {
  const store = scratchFolder();
  const path = join(scratchFolder(), 'model.safetensors');
  const write = (byte: number) => {
    writeFileSync(path, Buffer.alloc(16 << 20, byte));
    utimesSync(path, 1000, 1000);
  };
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => statSync(path).ctimeMs + 60_000);
  onTestFinished(() => clock.mockRestore());

  write(1);
  const first = await rememberedDigest(store, path);
  const [note] = readdirSync(join(store, 'digests'));
  expect(readFileSync(join(store, 'digests', note!), 'utf8')).toBe(first);
  await setTimeout(20);
  write(2);
  expect(await rememberedDigest(store, path)).toBe(await digestFile(path));
});

test('a lock has one holder at a time, and is freed by a failure', async () => {
  const store = scratchFolder();
  const events: string[] = [];
  const work = async () => {
    events.push('in');
    await setTimeout(100);
    events.push('out');
    throw new Error('failed');
  };
  const onWait = vi.fn();
  await Promise.allSettled([withLock(store, 'a', work, onWait), withLock(store, 'a', work, onWait)]);
  expect(events).toEqual(['in', 'out', 'in', 'out']);
  expect(onWait).toHaveBeenCalledOnce();
});

test('a blob that cannot be read is no fault, and neither is its record', async () => {
  const store = scratchFolder();
  const { outputs } = await produce(store, TASK, (out) => {
    writeFileSync(join(out, 'history.json'), '{}');
    return Promise.resolve({ facts: {}, log: [] });
  });
  const read = vi.spyOn(digests, 'digestFile').mockRejectedValue(Object.assign(new Error(), { code: 'EIO' }));
  onTestFinished(() => read.mockRestore());
  expect(await checkStore(store)).toMatchObject({
    faults: [],
    unreadable: [blobPath(store, outputs[0]!.digest)],
  });
});

test('a record that cannot be read is no fault', async () => {
  const store = scratchFolder();
  await produce(store, TASK, () => Promise.resolve({ facts: {}, log: [] }));
  const read = vi.spyOn(records, 'readRecord').mockRejectedValue(Object.assign(new Error(), { code: 'EIO' }));
  onTestFinished(() => read.mockRestore());
  expect(await checkStore(store)).toMatchObject({
    faults: [],
    unreadable: [records.recordPath(store, taskKey(TASK))],
  });
});

test('an exit removes the temporary files of all writes, through one listener', async () => {
  const folder = scratchFolder();
  const before = process.listeners('exit');
  const added = () => process.listeners('exit').filter((listener) => !before.includes(listener));
  const write = (left: number): Promise<void> =>
    replaceFile(join(folder, String(left)), (temporary) => {
      writeFileSync(temporary, 'part');
      if (left > 1) return write(left - 1);
      expect([added().length, readdirSync(folder).length]).toEqual([1, 12]);
      added()[0]!(130);
      expect(readdirSync(folder)).toEqual([]);
      throw new Error('exited');
    });
  await expect(write(12)).rejects.toThrow(/^exited$/);
  expect(added()).toEqual([]);
});
