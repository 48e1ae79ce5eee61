import { type DataSettings, type Split, SPLITS } from '@threadwise/contracts';
import { locateData, readCorpus } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { fileWith, read, refusal } from '../support/data-files.ts';

const table = (rows: string[]) => fileWith(['id,parent_id,text,label', ...rows].join('\n'));
const threads = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, n) => [
    `${prefix}${n},,Plan ${prefix}${n},`,
    `${prefix}${n}r,${prefix}${n},Reply,${n % 2 ? 'x' : 'y'}`,
  ]).flat();
const [OLD, BATCH] = [threads('o', 90), threads('b', 20)];

/** For each split, the first letters of its items' ids. */
async function sources(data: Partial<DataSettings>) {
  const { splits } = await read({ path: table(OLD), ...data });
  const of = (split: Split) => [...new Set(splits[split].items.map(({ id }) => id[0]))].join('');
  return SPLITS.map(of);
}

test.each<DataSettings['split']>([
  undefined,
  { method: 'given' },
  { method: 'hashed', seed: 3 },
  { method: 'stratified' },
  { method: 'stratified', pool: ['train'], shares: { train: 8, validation: 1, test: 1 } },
])('with the split %j, a held-out file is its whole split and the rest is dealt', async (split) => {
  expect(await sources({ testPath: table(BATCH), split })).toEqual(['o', 'o', 'b']);
  expect(await sources({ validationPath: table(BATCH), split })).toEqual(['o', 'b', 'o']);
});

test('two held-out files leave nothing to deal, unless validation is pooled', async () => {
  const data = { validationPath: table(threads('v', 40)), testPath: table(BATCH) };
  expect(await sources(data)).toEqual(['o', 'v', 'b']);
  expect(await refusal(sources({ ...data, split: { method: 'stratified' } }))).toMatch(
    /method has no effect/,
  );
  expect(await refusal(sources({ ...data, split: { method: 'hashed', seed: 1 } }))).toMatch(
    /seed has no effect/,
  );
  const pooled = await sources({ ...data, split: { method: 'hashed', pool: ['train', 'validation'] } });
  expect([pooled[0], pooled[2]]).toEqual(['ov', 'b']);
});

test('a pool that names the test file is refused', async () => {
  const reading = sources({ testPath: table(BATCH), split: { method: 'hashed', pool: ['train', 'test'] } });
  expect(await refusal(reading)).toMatch(/data\.split\.pool .* data\.testPath/);
});

test('a message that both files label is tested on, and one that the test file only quotes is not', async () => {
  const testPath = table([...BATCH, 'o1r,o1,Reply,']);
  const { items } = await read({ path: table([...OLD, ...BATCH]), testPath });
  const tested = [...items.values()].filter(({ split }) => split === 'test').map(({ id }) => id[0]);
  expect([items.size, tested.join('')]).toEqual([110, 'b'.repeat(20)]);
});

test('a table of labels takes no message out of the test file', async () => {
  const labels = fileWith('id,label,split\nb0r,x,train\no0r,x,train\no1r,y,validation');
  expect(await sources({ testPath: table(BATCH), labels })).toEqual(['o', 'o', 'b']);
});

test.each([
  ['id,parent_id,thread_id,text', '1,,7,A', '3,2,7,B', 1],
  ['id,parent_id,thread_id,text', '1,,7,A', '1,,7,B', 2],
  ['thread_id,turn,text', '7,1,A', '7,2,B', 1],
  ['thread_id,turn,text', '7,1,A', '7,1,B', 2],
])('under %s, the files %s and %s hold %i conversations', async (header, train, held, count) => {
  const data = { path: fileWith(`${header}\n${train}`), testPath: fileWith(`${header}\n${held}`) };
  const { posts } = await readCorpus(await locateData(data), new Map());
  expect(new Set(posts.map(({ conversation }) => conversation)).size).toBe(count);
});
