import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import {
  fileWith,
  folderWith,
  jsonLines,
  read,
  readUnlabelled,
  REAL_DATA,
  refusal,
} from '../support/data-files.ts';

const START = 1_200_000_000;
const comment = (id: string, parent_id: string, link_id: string, more = {}) => ({
  id,
  parent_id,
  link_id,
  author: 'user_b',
  created_utc: START + 120,
  body: `&gt; ${id}`,
  ...more,
});
const SUBMISSIONS = [
  { id: 'a1', title: 'Title ', selftext: 'Body', author: 'user_a', created_utc: String(START) },
  { id: 'b2', title: 'Only a title', selftext: '', author: '[deleted]', created_utc: START },
];
const COMMENTS = [
  comment('a1', 't3_a1', 't3_a1'),
  comment('c3', 't1_a1', 't3_a1', { author: 'user_a', title: 'Title' }),
  comment('d4', 't3_b2', 't3_b2'),
];
const DUMP = { 'RS_2008-01': jsonLines(SUBMISSIONS), 'RC_2008-01.gz': gzipSync(jsonLines(COMMENTS)) };

test('comments join their submissions, though the two kinds share an id', async () => {
  const folder = folderWith({ ...DUMP, 'README.md': 'Not data' });
  const { messages } = await readUnlabelled({ path: folder });
  expect([...messages.values()]).toMatchObject([
    { id: 'b2', parent: null, text: 'Only a title' },
    { id: 'd4', parent: 'b2' },
    { id: 't3_a1', parent: null, text: 'Title\nBody', localId: 0 },
    { id: 'a1', parent: 't3_a1', text: '> a1', minutes: 2, localId: 1 },
    { id: 'c3', parent: 'a1', localId: 0 },
  ]);
  const oneFile = fileWith(jsonLines([...COMMENTS, ...SUBMISSIONS]), 'export.ndjson');
  for (const path of [oneFile, join(folder, 'R?_*')])
    expect((await readUnlabelled({ path })).messages).toEqual(messages);
});

test('a table of labels may give ids with or without their prefixes', async () => {
  const path = folderWith({ ...DUMP, 'labelled_comments.csv': 'id,label\nt1_a1,x\nc3,y\nt3_b2,z\nt3_a1,w' });
  const { items } = await read({ path, labels: join(path, 'labelled_comments.csv'), targets: 'all' });
  expect(Object.fromEntries([...items].map(([id, { label }]) => [id, label]))).toEqual({
    a1: 'x',
    c3: 'y',
    b2: 'z',
    t3_a1: 'w',
  });
});

test('a table of labels may have a column for each target', async () => {
  const path = folderWith({ ...DUMP, 'labels.csv': 'id,first,second\nc3,x,y' });
  const labelColumns = { label: ['first', 'second'] };
  const data = { path, labels: join(path, 'labels.csv'), labelColumns, task: 'multi-target' as const };
  expect((await read(data)).items.get('c3')!.label).toBe('["x","y"]');
  expect((await readUnlabelled(data)).messages.size).toBe(5);
});

test('the pieces of a thread with missing comments share a split', async () => {
  const comments = Array.from({ length: 30 }, (_, i) => [
    comment(`o${i}`, `t1_gone${i}`, 't3_a1'),
    comment(`r${i}`, `t1_o${i}`, 't3_a1', { label: 'x' }),
  ]).flat();
  const { items, repairs } = await read({ path: fileWith(jsonLines(comments), 'RC_2008-01') });
  expect(repairs).toEqual({ orphan: 30 });
  expect(items.size).toBe(30);
  expect(new Set([...items.values()].map(({ split }) => split)).size).toBe(1);
});

test('a dump is read as it is downloaded, with a window of 2 GiB, and one subreddit can be kept', async () => {
  const comment = (id: string, subreddit: string, body: string) => ({
    id,
    subreddit,
    body,
    link_id: 't3_p',
    parent_id: 't3_p',
  });
  const lines = jsonLines([
    comment('a', 'Cooking', 'Salt.'),
    comment('b', 'bikes', 'I like cooking.'),
    comment('c', 'Cooking', 'NaN'),
  ]);
  const packed = execFileSync('zstd', ['--long=31', '--stdout'], { input: `${lines}\n` });
  const path = fileWith(packed, 'RC_2020-01.zst');

  expect((await readUnlabelled({ path })).messages.size).toBe(3);
  const { messages } = await readUnlabelled({ path, where: { subreddit: 'cooking' } });
  expect([...messages.values()].map(({ text }) => text)).toEqual(['Salt.', 'NaN']);
  expect(await refusal(readUnlabelled({ path, where: { subreddit: 'cook' } }))).toContain(
    'left by data.where',
  );
  expect(
    await refusal(readUnlabelled({ path: fileWith(packed.subarray(0, -9), 'RC_2020-01.zst') })),
  ).toContain('cut short');
});

test('a dump in another packing is refused, unless it has been unpacked', async () => {
  const packed = { 'RS_2008-01.xz': Buffer.from('fd377a585a00', 'hex') };
  expect(await refusal(locateData({ path: folderWith(packed) }))).toMatch(/\.xz is packed/);
  expect((await readUnlabelled({ path: folderWith({ ...packed, ...DUMP }) })).messages.size).toBe(5);
});

test('a line of another kind is refused by its place', async () => {
  const path = fileWith(jsonLines([...COMMENTS, { id: 'x' }]), 'RC_2008-01');
  expect(await refusal(readUnlabelled({ path }))).toMatch(/line 4, at title: .*data\.format: table/);
});

test.skipIf(!REAL_DATA)('the real sample has 3,811 messages, and most parents are absent', async () => {
  const { messages, repairs } = await readUnlabelled({ path: join(REAL_DATA!, 'reddit-dump') });
  expect(messages.size).toBe(3666 + 145);
  expect(repairs.orphan).toBe(2362);
});

test('no remedy names data.columns, with which a dump would be read as a table', async () => {
  const said = (comments: object[]) => refusal(read({ path: fileWith(jsonLines(comments), 'RC_2008-01') }));
  expect(await said([{ ...COMMENTS[0], split: 'old' }])).toMatch(/"old" is not a split.*rename it\.$/);
  expect(await said(Array.from('ABCDEFG', (body) => ({ ...COMMENTS[0], body })))).toMatch(
    /an id of its own\.$/,
  );
});
