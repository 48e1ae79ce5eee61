import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { RCLONE, S3_ENVIRONMENT, startS3Server } from '../../../test/support/s3-server.ts';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { openArchive, writeArchive } from './archive.ts';
import { attempt } from './attempts.ts';
import { blobPath, hasBlob } from './blobs.ts';
import { openRemote } from './open-remote.ts';
import { fileName, type Origin, resultName } from './remote.ts';
import * as writing from './replace-file.ts';
import { produce } from './store.ts';
import { taskKey } from './task-record.ts';
import { fetchBlob, fetchRecord, send, StoreUnwritable } from './transfer.ts';

const TASK = { kind: 'train', code: 'c'.repeat(64), settings: {}, inputs: {} };
const KEY = taskKey(TASK);
/** S3 takes the large one in three parts. */
const FILES = { empty: Buffer.alloc(0), large: randomBytes(11 << 20), small: Buffer.from('small') };

async function computed(files: Record<string, Buffer> = FILES, task = TASK) {
  const store = scratchFolder();
  const record = await produce(store, task, (out) => {
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(out, name), bytes);
    return Promise.resolve({ facts: {}, log: [] });
  });
  return { store, record, outputs: record.outputs };
}

async function expectAllFiles(origin: Origin) {
  const store = scratchFolder();
  const { outputs } = (await fetchRecord(origin, KEY))!;
  expect(outputs.map(({ name }) => name)).toEqual(Object.keys(FILES));
  for (const output of outputs) {
    expect(await fetchBlob(origin, store, output)).toBe('whole');
    const sent = FILES[output.name as keyof typeof FILES];
    expect(readFileSync(blobPath(store, output.digest)).equals(sent)).toBe(true);
  }
  expect(await fetchRecord(origin, 'f'.repeat(64))).toBeUndefined();
  expect(await fetchBlob(origin, store, { name: 'x', digest: 'f'.repeat(64), bytes: 1 })).toBe('absent');
}

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^AWS_|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(S3_ENVIRONMENT)) vi.stubEnv(name, value);
});

describe.each(['folder', 'bucket', 'bucket in NO_PROXY'])('a %s', (kind) => {
  const it = test.skipIf(kind !== 'folder' && !RCLONE);
  async function open() {
    if (kind === 'folder') {
      const folder = scratchFolder();
      return { folder, remote: await openRemote({ url: folder }) };
    }
    const { endpoint, folder } = await startS3Server();
    if (kind === 'bucket in NO_PROXY') {
      // With a proxy set, another library sends the requests, which must keep their signatures valid.
      vi.stubEnv('HTTP_PROXY', endpoint);
      vi.stubEnv('NO_PROXY', '127.0.0.1');
    }
    return { folder: join(folder, 'a b'), remote: await openRemote({ url: 's3://lab/a b/', endpoint }) };
  }

  it('gives back what was sent, is sent nothing twice, and keeps the first of two results', async () => {
    const [{ remote }, mine, other] = [
      await open(),
      await computed(),
      await computed({ small: FILES.empty }),
    ];
    expect(await send(remote, mine.store, mine, false)).toEqual({ state: 'sent', bytes: (11 << 20) + 5 });
    expect(await send(remote, mine.store, mine, false)).toEqual({ state: 'there', bytes: 0 });
    expect(await send(remote, other.store, other, false)).toEqual({ state: 'differs', bytes: 0 });
    await expectAllFiles(remote);
  });

  it('takes a hundred results that are sent at once', async () => {
    const { remote } = await open();
    const tasks = Array.from({ length: 100 }, (_, seed) => ({ ...TASK, settings: { seed } }));
    const results = await Promise.all(tasks.map((task, i) => computed({ a: Buffer.from(`run ${i}`) }, task)));
    await Promise.all(results.map((result) => send(remote, result.store, result, false)));
    const store = scratchFolder();
    for (const [i, task] of tasks.entries()) {
      const output = (await fetchRecord(remote, taskKey(task)))!.outputs[0]!;
      expect(await fetchBlob(remote, store, output)).toBe('whole');
      expect(readFileSync(blobPath(store, output.digest), 'utf8')).toBe(`run ${i}`);
    }
  });

  it('lets no damaged file in or out, and is mended by force', async () => {
    const [{ remote, folder }, mine] = [await open(), await computed({ small: FILES.small })];
    const [output] = mine.outputs as [(typeof mine.outputs)[number]];
    writeFileSync(blobPath(mine.store, output.digest), 'smell');
    await expect(send(remote, mine.store, mine, false)).rejects.toThrow('does not match its digest');
    expect(await remote.size(fileName(output.digest), new AbortController().signal)).toBeUndefined();
    expect(await fetchRecord(remote, KEY)).toBeUndefined();

    writeFileSync(blobPath(mine.store, output.digest), 'small');
    await send(remote, mine.store, mine, false);
    writeFileSync(join(folder, fileName(output.digest)), 'smell');
    const store = scratchFolder();
    expect(await fetchBlob(remote, store, output)).toBe('damaged');
    expect(filesIn(join(store, 'blobs'))).toEqual([]);
    await send(remote, mine.store, mine, true);
    expect(await fetchBlob(remote, store, output)).toBe('whole');
  });
});

test.skipIf(!RCLONE)('a wrong secret and a wrong bucket are failures, not misses', async () => {
  const { endpoint } = await startS3Server();
  await expect(fetchRecord(await openRemote({ url: 's3://other', endpoint }), KEY)).rejects.toThrow(
    /bucket/i,
  );
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'wrong');
  await expect(fetchRecord(await openRemote({ url: 's3://lab', endpoint }), KEY)).rejects.toThrow(
    /signature/i,
  );
});

test('a server that never answers is given up without another try', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const remote = await openRemote({ url: 's3://lab', endpoint });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());

  const asked = expect(fetchRecord(remote, KEY)).rejects.toThrow('no answer in 10 s');
  const [{ socket }] = (await once(server, 'request')) as [{ socket: Readable }];
  const hungUp = once(socket, 'close');
  vi.advanceTimersByTime(10_000);
  await Promise.all([asked, hungUp]);
});

test('a failure is tried three times, and reported without control characters', async () => {
  const work = vi.fn(() => Promise.reject(new Error('no\x1b[2J')));
  await expect(attempt(10_000, work)).rejects.toThrow('no [2J');
  expect(work).toHaveBeenCalledTimes(3);
});

test('downloads that break off are begun again, four at a time', async () => {
  const files = Object.fromEntries(Array.from({ length: 9 }, (_, i) => [`f${i}`, Buffer.from(`file ${i}`)]));
  const { store: source, outputs } = await computed(files);
  const tried = new Set<string>();
  let [open, most] = [0, 0];
  async function* serve(name: string) {
    const bytes = readFileSync(blobPath(source, name.slice(-64)));
    yield bytes.subarray(0, 2);
    await setImmediate();
    open--;
    if (tried.size < tried.add(name).size) throw new Error('connection reset');
    yield bytes.subarray(2);
  }
  const read = (name: string) => {
    most = Math.max(most, ++open);
    return Promise.resolve(serve(name));
  };
  const store = scratchFolder();
  await Promise.all(outputs.map((output) => fetchBlob({ url: 'flaky', read }, store, output)));
  for (const { digest } of outputs) expect(await hasBlob(store, digest)).toBe(true);
  expect(filesIn(join(store, 'blobs'))).toHaveLength(9);
  expect(most).toBeLessThanOrEqual(4);
});

test('a full store is not blamed on the remote, nor tried again', async () => {
  const [remote, mine] = [await openRemote({ url: scratchFolder() }), await computed({ small: FILES.small })];
  await send(remote, mine.store, mine, false);
  const full = Object.assign(new Error('no space'), { code: 'ENOSPC' });
  const write = vi.spyOn(writing, 'writeChunks').mockRejectedValue(full);
  onTestFinished(() => write.mockRestore());
  await expect(fetchBlob(remote, scratchFolder(), mine.outputs[0]!)).rejects.toThrow(StoreUnwritable);
  expect(write).toHaveBeenCalledTimes(1);
});

test('of two results that reach a folder at once, one stays and the other is told so', async () => {
  const remote = await openRemote({ url: scratchFolder() });
  const both = [await computed({ a: FILES.empty }), await computed({ a: FILES.small })];
  const sent = await Promise.all(both.map((one) => send(remote, one.store, one, false)));
  const winners = both.filter((_, i) => sent[i]!.state !== 'differs').map(({ record }) => record);
  expect(winners).toEqual([await fetchRecord(remote, KEY)]);
});

test('a damaged record on the remote is replaced', async () => {
  const [folder, mine] = [scratchFolder(), await computed({})];
  const remote = await openRemote({ url: folder });
  await send(remote, mine.store, mine, false);
  writeFileSync(join(folder, resultName(KEY)), '{');
  await send(remote, mine.store, mine, false);
  expect(await fetchRecord(remote, KEY)).toEqual(mine.record);
});

test('a record under the key of another task is not taken', async () => {
  const [folder, mine] = [scratchFolder(), await computed({})];
  const remote = await openRemote({ url: folder });
  await send(remote, mine.store, mine, false);
  const other = taskKey({ ...TASK, kind: 'trial' });
  mkdirSync(dirname(join(folder, resultName(other))), { recursive: true });
  writeFileSync(join(folder, resultName(other)), readFileSync(join(folder, resultName(KEY))));
  expect(await fetchRecord(remote, other)).toBeUndefined();
});

test('an archive gives back what was put in, and a cut one is refused', async () => {
  const [path, mine] = [join(scratchFolder(), 'results.tar'), await computed()];
  expect(await writeArchive(path, mine.store, [mine, mine], false)).toBe((11 << 20) + 5);
  await expectAllFiles(await openArchive(path));
  truncateSync(path, statSync(path).size >> 1);
  await expect(openArchive(path)).rejects.toThrow('cannot be read as an archive');
  writeFileSync(path, 'id,text\n'.repeat(100));
  await expect(openArchive(path)).rejects.toThrow('cannot be read as an archive');
});

test('no archive is left if a blob is damaged', async () => {
  const [folder, mine] = [scratchFolder(), await computed({ small: FILES.small })];
  writeFileSync(blobPath(mine.store, mine.outputs[0]!.digest), 'smell');
  await expect(writeArchive(join(folder, 'a.tar'), mine.store, [mine], false)).rejects.toThrow(
    'verify --repair',
  );
  expect(filesIn(folder)).toEqual([]);
});

test('an archive replaces a file only by force, and makes no folder', async () => {
  const [folder, mine] = [scratchFolder(), await computed({ small: FILES.small })];
  const write = (name: string, force: boolean) => writeArchive(join(folder, name), mine.store, [mine], force);
  writeFileSync(join(folder, 'a.tar'), 'thesis');
  await expect(write('a.tar', false)).rejects.toThrow('add --force');
  expect(readFileSync(join(folder, 'a.tar'), 'utf8')).toBe('thesis');
  expect(await write('a.tar', true)).toBe(5);
  await expect(write('unmounted/a.tar', true)).rejects.toThrow('does not exist');
  expect(existsSync(join(folder, 'unmounted'))).toBe(false);
});

test("force replaces a teammate's result only with a whole one", async () => {
  const remote = await openRemote({ url: scratchFolder() });
  const [theirs, mine] = [await computed({ a: FILES.empty }), await computed({ a: FILES.small })];
  await send(remote, theirs.store, theirs, false);
  expect((await send(remote, mine.store, { ...mine, outputs: [] }, true)).state).toBe('differs');
  expect((await fetchRecord(remote, KEY))!.outputs).toEqual(theirs.outputs);
  await send(remote, mine.store, mine, true);
  expect((await fetchRecord(remote, KEY))!.outputs).toEqual(mine.outputs);
});
