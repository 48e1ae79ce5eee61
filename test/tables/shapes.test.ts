import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type DataSettings, SILENT } from '@threadwise/contracts';
import { ingest, readThreads } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { fileWith, folderWith, read, readLines, refusal } from '../support/data-files.ts';

type Data = Awaited<ReturnType<typeof read>>;

/** Each item's chain of texts and its label, whatever the ids are. */
function chains({ items, messages }: Data): string[] {
  const chainOf = (id: string | null): string[] =>
    id === null ? [] : [...chainOf(messages.get(id)!.parent), messages.get(id)!.text];
  return [...items.values()].map(({ message, label }) => `${chainOf(message).join(' > ')}: ${label}`).sort();
}

/** Reads files of a new folder; the settings name them without it. */
function readFiles(files: Record<string, string | Buffer>, data: DataSettings) {
  const folder = join(
    folderWith(
      Object.fromEntries(Object.entries(files).map(([name, content]) => [`data [old]/${name}`, content])),
    ),
    'data [old]',
  );
  const paths = (['path', 'validationPath', 'testPath', 'posts'] as const).filter((key) => data[key]);
  return read({ ...data, ...Object.fromEntries(paths.map((key) => [key, join(folder, data[key]!)])) });
}

const TREE = ['A > B > C: y', 'A > B: x', 'A > D: y'];
const LINE = ['A > B > C: y', 'A > B: x', 'D > E: y'];

test.each<[string, string, Partial<DataSettings>?]>([
  ['paths of ancestors', 'id,parent,text,label|12,,A,|40,12,B,x|41,12/40,C,y|5,12,D,y'],
  [
    'paths that end with the message',
    'id,path,text,label|12,/12/,A,|40,/12/40/,B,x|41,/12/40/41/,C,y|5,/12/5/,D,y',
    { columns: { parent_id: 'path' } },
  ],
  [
    'padded paths',
    'id,parent,text,label|1,001,A,|10,001.010,B,x|3,001.010.003,C,y|4,001.004,D,y',
    { pathSeparator: '.' },
  ],
  [
    'paths for ids',
    'path,text,label|1,A,|1.1,B,x|1.1.1,C,y|1.10,D,y',
    { pathSeparator: '.', columns: { id: 'path', parent_id: 'path' } },
  ],
  ['N/A for no parent', 'id,parent,text,label|1,N/A,A,|2,1,B,x|3,2,C,y|4,1,D,y'],
  ['paths, and #N/A for none', 'id,parent,text,label|12,#N/A,A,|40,12,B,x|41,12/40,C,y|5,12,D,y'],
  ['ids with slashes', 'id,parent,text,label|u/1,,A,|u/2,u/1,B,x|v/1,u/2,C,y|v/2,u/1,D,y'],
  ["Reddit's prefixes", 'id,parent_id,text,label|a,,A,|b,t3_a,B,x|c,t1_b,C,y|d,t3_a,D,y'],
  [
    'HTML',
    'id,parent,text,label|1,,<h1>A</h1>,|2,1,<p><b>B</b>,x|3,2,&#67;<script>x</script>,y|4,1,<img alt=D>,y',
    { html: true },
  ],
  [
    'columns of context',
    'first,second,text,label|,A,B,x|A,B,C,y|A,,D,y',
    { columns: { context: ['first', 'second'] } },
  ],
  [
    'lists of context',
    `context,text,label|A,B,x|"['A', 'B']",C,y|"[""A""]",D,y`,
    { columns: { context: 'context' } },
  ],
  [
    'a context column beside parents',
    'id,parent,context,thread_id,text,label|1,,Z,7,A,|2,1,Z,7,B,x|3,2,Z,7,C,y|4,1,Z,7,D,y',
  ],
])('a table with %s gives the tree', async (_, rows, settings) => {
  const data = await readLines(rows.split('|'), settings);
  expect([chains(data), data.summary.messages, data.repairs]).toEqual([TREE, 4, {}]);
});

test('a path leads past a parent that is absent', async () => {
  const data = await readLines(['id,parent,text,label', '1,,A,', '3,1/2,C,x']);
  expect([chains(data), data.repairs]).toEqual([['A > C: x'], { 'reattached-orphan': 1 }]);
});

test('nested fields are recognised or named, and an absent object is blank', async () => {
  const rows = [
    { id: 1, parent: null, author: { name: 'Ann', id: 7 }, post: { words: 'A' } },
    { id: 2, parent: { id: 1 }, author: null, post: { words: 'Ann errs' }, label: 'x' },
    { id: 3, parent: { id: 2 }, author: { name: 'Anne', id: 7 }, post: { words: 'C' }, label: 'y' },
  ];
  const data = await readLines(
    rows.map((row) => JSON.stringify(row)),
    { columns: { text: 'post.words' }, maskNames: true },
  );
  expect(chains(data)).toEqual(['A > @USER errs > C: y', 'A > @USER errs: x']);
  expect(['1', '2', '3'].map((id) => data.messages.get(id)!.localId)).toEqual([0, 1, 0]);
});

test('HTML gives the lines that a browser shows', async () => {
  const html =
    '<blockquote>1 &lt; 2</blockquote><p>See\n <a href=x>this</a>,&nbsp;<span>@<b>bo</b></span><br>a < b</p><pre>c\nd</pre>';
  const { messages } = await readLines([JSON.stringify({ id: 1, text: html, label: 'x' })], { html: true });
  expect(messages.get('1')!.text).toBe('1 < 2\nSee this, @USER\na < b\nc\nd');
});

test.each<[string, string, Partial<DataSettings>?]>([
  [
    'position',
    'chat_id,turn,time,text,label|1,10,1700000000,C,y|2,2,,E,y|1,9,1700000001,B,x|2,1,,D,|1,1.0,1700000002,A,',
  ],
  [
    'time',
    'chat,time,text,label|1,1700000002,C,y|2,1700000000,D,|2,,E,y|1,1700000001,B,x|1,1700000000,A,',
    { columns: { conversation: 'chat' } },
  ],
  ['the file', 'id,conversation,text,label|9,1,A,|8,2,D,|7,1,B,x|6,2,E,y|7,1,B,x|5,1,C,y'],
  ['the file, with ids that restart', 'id,conversation,text,label|1,a,A,|2,a,B,x|3,a,C,y|1,b,D,|2,b,E,y'],
  [
    'parents, with ids that restart',
    'id,parent,topic,text,label|3,2,a,C,y|1,,a,A,|2,1,a,B,x|1,,b,D,|2,1,b,E,y',
    { columns: { conversation: 'topic' } },
  ],
])('conversations are ordered by %s', async (_, rows, settings) => {
  expect(chains(await readLines(rows.split('|'), settings))).toEqual(LINE);
});

test('ids are made from content, so neither row order nor a mention changes them, and equal rows each stay', async () => {
  const rows = ['A,B @ann,x', 'A,C,x', 'A,C,y', ',D,x'];
  const data = await readLines(['parent_text,text,label', ...rows]);
  expect(chains(data)).toEqual(['A > B @USER: x', 'A > C: x', 'A > C: y']);
  expect(data.repairs['inferred-parent']).toBe(3);
  const other = await readLines(
    ['parent_text,text,label', ...rows.toReversed()].map((row) => row.replace('ann', 'bo')),
  );
  expect(other.splits).toEqual(data.splits);
  expect(chains(await readLines(['text,label', 'A,x', 'A,x', 'B,y']))).toEqual(['A: x', 'A: x', 'B: y']);
});

test('equal rows by different authors get the same ids in any order, and under any names', async () => {
  const rows = [',ann,A,', 'A,ann,B,x', 'A,bob,B,x', 'A,,B,x'];
  const splitsOf = async (lines: string[]) =>
    (await readLines(['parent_text,author,text,label', ...lines])).splits;
  const splits = await splitsOf(rows);
  expect(await splitsOf(rows.toReversed())).toEqual(splits);
  expect(await splitsOf(rows.map((row) => row.replace('ann', 'zoe')))).toEqual(splits);
});

test('messages without ids that share a position each stay, and a repeated row is one', async () => {
  const data = await readLines(['chat_id,turn,text,label', 'c,2,C,y', 'c,1,A,', 'c,1,B,x', 'c,1,A,']);
  expect(chains(data)).toEqual(['A > B > C: y', 'A > B: x']);
  expect([...data.messages.keys()]).toEqual(['c/1', 'c/1-2', 'c/2']);
});

test("a row whose context is another row's text shares its split", async () => {
  const rows = Array.from({ length: 30 }, (_, n) => [`a${n},A${n},B${n},x`, `b${n},B${n},C${n},y`]);
  const { items } = await readLines(['id,context,text,label', ...rows.flat()]);
  const splitsOf = (prefix: string) => rows.map((_, n) => items.get(`${prefix}${n}`)!.split);
  expect(splitsOf('a')).toEqual(splitsOf('b'));
  expect(new Set(splitsOf('a')).size).toBeGreaterThan(1);
});

const POSTS = 'id,title,selftext\n1,A,\n2,,D';

test.each([
  ['a blank parent', 'id,post_id,parent_id,text,label|1,1,,B,x|2,1,1,C,y|3,2.0,NULL,E,y'],
  ["the post's id", 'id,post_id,parent_id,text,label|2,1,1,B,x|3,1,2,C,y|1,2,2,E,y'],
  ["Reddit's prefixes", 'id,link_id,parent_id,text,label|1,t3_1,t3_1,B,x|2,t3_1,t1_1,C,y|3,t3_2,t3_2,E,y'],
  ['parents alone', 'id,parent_id,text,label|7,1,B,x|8,7,C,y|9,2,E,y'],
])('comments answer their posts by %s', async (_, rows) => {
  const data = await readFiles(
    { posts: POSTS, comments: rows.replaceAll('|', '\n') },
    { path: 'comments', posts: 'posts' },
  );
  expect([chains(data), data.messages.get('post/1')!.text, data.repairs]).toEqual([LINE, 'A', {}]);
});

test.each([
  ['the post', 'id,parent_id,text,label|7,0,B,x|8,7,C,y|9,2,E,y'],
  ['the post, which is also named', 'id,post_id,parent_id,text,label|7,0,0,B,x|8,0,7,C,y|9,2,2,E,y'],
  ['no parent', 'id,post_id,parent_id,text,label|7,0,0,B,x|8,0,7,C,y|9,2,0,E,y'],
])('where a post has the id 0, a parent of 0 is %s', async (_, rows) => {
  const files = { posts: 'id,text\n0,A\n2,D', comments: rows.replaceAll('|', '\n') };
  const data = await readFiles(files, { path: 'comments', posts: 'posts' });
  expect([chains(data), data.repairs]).toEqual([LINE, {}]);
});

test('comments that have no ids answer their posts', async () => {
  const files = { posts: POSTS, comments: 'post_id,text,label\n1,B,x\n2,B,y' };
  const data = await readFiles(files, { path: 'comments', posts: 'posts' });
  expect(chains(data)).toEqual(['A > B: x', 'D > B: y']);
});

test('a file with a column of context leaves the parents of another as they are', async () => {
  const files = { 'a.csv': 'id,parent,text,label\n1,,A,\n2,1,B,x', 'b.csv': 'context,text,label\nD,E,y' };
  expect(chains(await readFiles(files, { path: '*.csv' }))).toEqual(['A > B: x', 'D > E: y']);
});

test('a file that is named for two splits is refused', async () => {
  const files = { 'a.csv': 'text,label\nA,x', 'b.csv': 'text,label\nB,y' };
  expect(await refusal(readFiles(files, { path: '*.csv', testPath: 'b.csv' }))).toMatch(
    /b\.csv is in both the train and the test split/,
  );
});

test('a parent that could be a post or a comment is refused', async () => {
  const files = { posts: POSTS, comments: 'id,parent_id,text,label\n2,1,B,x\n3,2,C,y' };
  expect(await refusal(readFiles(files, { path: 'comments', posts: 'posts' }))).toMatch(
    /row 3: the parent "2" could be the post or the comment/,
  );
});

test('a remedy names only the settings of the table at fault', async () => {
  const reused = (prefix: string) => Array.from('ABCDEFG', (text) => `\n${prefix}${text}`).join('');
  const said = (posts: string, comments = 'id,post_id,text\n1,1,A') =>
    refusal(readFiles({ posts, comments }, { path: 'comments', posts: 'posts' }));
  expect(await said(POSTS, `id,post_id,text${reused('1,1,')}`)).toMatch(/reuse an id.*data\.columns\.id\.$/);
  expect(await said(`id,text${reused('1,')}`)).toMatch(/reuse an id.*data\.postColumns\.id\.$/);
  expect(await said('id,text,split\n1,A,old')).toMatch(/data\.postColumns\.split to false/);
  expect(await refusal(readLines([`id,text${reused('1,')}`]))).toMatch(/set data\.columns\.conversation\.$/);
});

test('a glob reads files of any kind as one table', async () => {
  const files = {
    '2023/claims.jsonl': '{"id":1,"text":"A"}',
    '2024/replies.csv.gz': gzipSync('id;reply_to;body;label\n2;1;B;x\n3;2;C;y\n4;1;D;y'),
    '2024/~$replies.xlsx': 'lock',
  };
  const data = await readFiles(files, { path: '**/*' });
  expect([chains(data), data.repairs]).toEqual([TREE, { 'unlabelled-file': 1 }]);
  expect(await refusal(readFiles(files, { path: '*.tsv' }))).toMatch(/No file matches .*\*\.tsv/);
});

test.each<DataSettings>([
  { path: '.' },
  { path: '*.csv' },
  { path: 'train.csv', validationPath: '*dev.csv', testPath: 'test.csv' },
])('%j reads a split from each file, though their ids collide', async (data) => {
  const rows = (text: string) => `id,parent,text,label\n0,,${text},\n1,0,On ${text},x`;
  const files = {
    'train.csv': rows('A'),
    'forum_dev.csv': rows('B'),
    'test.csv': rows('C'),
    'README.md': '',
  };
  const { items, messages } = await readFiles(files, data);
  expect(
    [...items.values()].map(({ id, split }) => [id, split, messages.get(messages.get(id)!.parent!)!.text]),
  ).toEqual([
    ['train/1', 'train', 'A'],
    ['validation/1', 'validation', 'B'],
    ['test/1', 'test', 'C'],
  ]);
});

test('a table with no labels can be classified, and training on it names the cause', async () => {
  const source = await locateData({
    path: fileWith('id,parent,text\n1,,A\n2,1,B'),
    columns: { label: 'verdict', split: false },
  });
  expect((await readThreads(source, { unlabelled: true })).forest.items.map(({ id }) => id)).toEqual(['2']);
  expect(await refusal(ingest(source.settings, source.inputs, folderWith({}), SILENT))).toMatch(
    /row 1: there is no column "verdict".*data\.labels/,
  );
});

test.each<[string, Partial<DataSettings>, RegExp]>([
  ['key,parent,text,label|1,,A,x', {}, /no column "id" among "key"/],
  ['chat_id,turn,text,label|1,1,A,x|1,b,B,x', {}, /row 3: the position "b" is not a whole number/],
  ['id,parent,above,text|1,,A,B', { columns: { context: 'above' } }, /data\.columns\.parent_id to false/],
  ['id,text|1,A', { postColumns: { id: 'id' } }, /Set data\.posts/],
  [`id,text|1,${'<b>'.repeat(300_000)}`, { html: true }, /row 2: .*over the limit of 1000 levels/],
])('table %# is refused', async (rows, settings, message) => {
  expect(await refusal(readLines(rows.split('|'), settings))).toMatch(message);
});

test('the rows of a file without labels are not blank labels', async () => {
  const files = {
    'a.csv': 'id,parent_id,text\n1,NA,A',
    'b.csv': 'id,parent_id,text,label\n2,1,B,x\n3,1,C,NA',
  };
  expect(chains(await readFiles(files, { path: '*.csv' }))).toEqual(['A > B: x']);
  expect(chains(await readFiles(files, { path: '*.csv', emptyLabel: '', targets: 'all' }))).toEqual([
    'A > B: ["x"]',
    'A > C: []',
  ]);
});

test('a conversation may go on in another file, but not begin again there or in another split', async () => {
  const rows = (...lines: string[]) => ['chat_id,turn,text,label,split', ...lines].join('\n');
  const start = ['1,1,A,,train', '1,2,B,x,train'];
  const withFile = (line: string) =>
    readFiles({ 'a.csv': rows(...start), 'b.csv': rows(line) }, { path: '*.csv' });
  expect(chains(await withFile('1,3,C,y,train'))).toEqual(['A > B > C: y', 'A > B: x']);
  expect(await refusal(withFile('1,1,C,,train'))).toMatch(/b\.csv, row 2: .* also begins.*a\.csv, row 2/);
  expect(await refusal(readLines([rows(...start, '1,1,C,,test')]))).toContain('also begins');
  expect(chains(await readLines([rows(...start, '1,1,C,,')]))).toEqual(['A > C > B: x']);
});
