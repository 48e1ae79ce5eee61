import { readThreads } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { fileWith, jsonLines, read, readLines, refusal } from '../support/data-files.ts';

const pairs = ({ summary }: Awaited<ReturnType<typeof read>>) =>
  summary.columns!.map(({ table, field, column }) => `${table} ${field} ${column}`);

test('the summary has each column that became a field, and none that decides nothing', async () => {
  const header = 'Comment ID,reply_to,date,body,care,harm,thread_id,turn,likes';
  const data = await readLines([header, '1,,2024-03-04,A,1,0,7,1,3'], {
    columns: { label: ['care', 'harm'] },
  });
  expect(pairs(data)).toEqual([
    'path id Comment ID',
    'path parent_id reply_to',
    'path time date',
    'path text body',
    'path label care',
    'path label harm',
    'path conversation thread_id',
  ]);
});

test('each table has its own columns, and an export has its key', async () => {
  const data = await read({
    path: fileWith('id,post_id,body,label\n1,1,B,old'),
    testPath: fileWith('id,link_id,text\n2,1,C'),
    posts: fileWith('id,headline\n1,A'),
    labels: fileWith('id,stance\n1,x'),
  });
  expect(pairs(data)).toEqual([
    ...['path id id', 'path text body', 'path post_id post_id'],
    ...['testPath id id', 'testPath text text', 'testPath post_id link_id'],
    ...['posts id id', 'posts title headline', 'labels id id', 'labels label stance'],
  ]);
  const path = fileWith(jsonLines([{ id: 'a', title: 'A', selftext: '', toxic: 1 }]));
  expect(pairs(await read({ path, labelKey: 'toxic' }))).toEqual(['path label toxic']);
});

test.each(['category', 'class'])('%s is the label only when asked for', async (name) => {
  const rows = [`id,text,${name},toxic`, '1,A,sport,yes'];
  expect(await refusal(readLines(rows))).toContain(
    `name it in data.columns.label. The columns left unread are "${name}", "toxic".`,
  );
  expect((await readLines(rows, { columns: { label: name } })).items.get('1')!.label).toBe('sport');
  expect((await readLines([`id,text,${name},stance`, '1,A,sport,pro'])).items.get('1')!.label).toBe('pro');
});

test('a table of labels takes a weak name only if no other column is left', async () => {
  const joined = (labels: string) => readLines(['id,text', '1,A'], { labels: fileWith(labels) });
  expect((await joined('id,category,split\n1,x,train')).items.get('1')!.label).toBe('x');
  expect(await refusal(joined('id,category,toxic\n1,sport,yes'))).toMatch(
    /"toxic".*data\.labelColumns\.label/,
  );
});

test('messages that were read without parents say which setting names them', async () => {
  const why = async (table: string) =>
    (await readThreads(await locateData({ path: fileWith(table) }))).whyNoReplies;
  expect(await why('id,answers,text\n1,,A\n2,1,B')).toMatch(/data\.columns\.parent_id\. .* "answers"\.$/);
  expect(await why('id,parent,text\n1,,A')).toBeUndefined();
});
