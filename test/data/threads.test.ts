import { readThreads, type ThreadMessage, threadsOf } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { expect, test } from 'vitest';
import { fileWith, HEADER, jsonLines, refusal } from '../support/data-files.ts';

const TABLE = [
  HEADER,
  'r,,user_a,2024-03-04T09:00Z,Claim for @someone,',
  '1,r,user_b,2024-03-04T09:30Z,Labelled,x',
  '2,1,user_a,2024-03-04T11:00Z,No user_b,',
  '3,r,,2024-03-04T12:00Z,Last,',
].join('\n');

const MESSAGES: ThreadMessage[] = [
  { id: 3, parent_id: 'r', time: Date.UTC(2024, 2, 4, 12), text: 'Last' },
  { id: 'r', parent_id: null, author: 'user_a', time: '2024-03-04T09:00Z', text: 'Claim for @someone' },
  { id: '1', parent_id: 'r', author: 'user_b', time: new Date('2024-03-04T09:30Z'), text: 'Labelled' },
  { id: '2', parent_id: 1, author: 'user_a', time: Date.UTC(2024, 2, 4, 11) / 1000, text: 'No user_b' },
];

test.each([
  [{}, false, ['1', '2', '3'], { r: /initial claim/ }],
  [{ targets: 'all' }, false, ['1', '2', '3', 'r'], {}],
  [{ targets: 'leaves' }, false, ['2', '3'], { 1: /has replies/, r: /initial claim/ }],
  [{}, true, ['2', '3'], { 1: /label already/, r: /initial claim/ }],
] as const)(
  'with %j and unlabelled %s, each message is an item or has a reason',
  async (data, unlabelled, ids, reasons) => {
    const source = await locateData({ ...data, path: fileWith(TABLE) });
    const { forest, leftOut } = await readThreads(source, { unlabelled });
    expect(forest.items).toEqual(ids.map((id) => ({ id, message: id, label: '' })));
    expect(forest.messages.map(({ id }) => id)).toEqual(['r', '1', '2', '3']);
    expect(leftOut).toEqual(
      Object.entries<RegExp>(reasons).map(([id, reason]) => ({
        id,
        reason: expect.stringMatching(reason) as string,
      })),
    );
  },
);

test('messages in memory give what their table gives', async () => {
  const threads = threadsOf(MESSAGES, { maskNames: true });
  expect(threads).toEqual(await readThreads(await locateData({ path: fileWith(TABLE), maskNames: true })));
  expect(threads.forest.messages.map(({ text, minutes, localId }) => [text, minutes, localId])).toEqual([
    ['Claim for @USER', 0, 0],
    ['Labelled', 30, 1],
    ['No @USER', 120, 0],
    ['Last', 180, 1],
  ]);
});

test('messages in memory are read with the settings of their table', async () => {
  const settings = { html: true, timeUnit: 'milliseconds' } as const;
  const messages = [
    { id: '1', parent_id: '', time: 0, text: '<p>A</p>' },
    { id: '2', parent_id: '1', time: 120_000, text: 'B &amp; C' },
  ];
  const threads = threadsOf(messages, settings);
  expect(threads).toEqual(
    await readThreads(await locateData({ ...settings, path: fileWith(jsonLines(messages)) })),
  );
  expect(threads.forest.messages[1]).toMatchObject({ parent: '1', text: 'B & C', minutes: 2 });
});

test.each([
  ['CSV with a title and an empty row', 'Export\ntext,label\nB,x\n\n"A\nA",y\nB,x', [3, 6], [5]],
  ['JSON Lines', jsonLines(['B', 'A\nA', 'B'].map((text) => ({ text }))), [1, 3], [2]],
])('%s and no ids gives the row of each message', async (_, content, b, a) => {
  const { forest, origins } = await readThreads(await locateData({ path: fileWith(content) }));
  const rowsOf = (text: string) =>
    forest.messages
      .filter((one) => one.text === text)
      .flatMap(({ id }) => origins!.get(id)!.map(({ row }) => row));
  expect([rowsOf('B'), rowsOf('A\nA')]).toEqual([b, a]);
});

test('a workbook without ids numbers its rows as a spreadsheet does', async () => {
  const path = 'test/reference/tables/same-with-notes.xlsx';
  const { origins } = await readThreads(await locateData({ path, columns: { id: false, parent_id: false } }));
  expect([...origins!.values()].flat()).toMatchObject([4, 5, 6, 7].map((row) => ({ file: path, row })));
});

test('ids that UTF-8 would make equal are refused', async () => {
  const withIds = (ids: string[]) => threadsOf(ids.map((id) => ({ id, text: id })));
  expect(withIds(['a👍', 'a\ufffd']).forest.items).toHaveLength(2);
  const reading = Promise.resolve().then(() => withIds(['a\ud83d', 'a\ud83e']));
  expect(await refusal(reading)).toContain('the id "a\\ud83d" holds half of a character');
});

test('no messages give no items', () => {
  expect(threadsOf([]).forest).toEqual({ messages: [], items: [] });
});

test.each([
  [{ id: 'x' }, /at \[4\]\.text: /],
  [{ id: 'x', text: '', parentId: 'r' }, /at \[4\]\.parentId: Call this parent_id/],
  [{ id: 2 ** 60, text: '' }, /at \[4\]\.id: /],
  [{ id: 'x', text: '', time: new Date(NaN) }, /at \[4\]\.time: /],
  [{ id: 'x', text: '', time: 'noon' }, /at \[4\]: "noon" is not a date/],
])('the message %j is refused by its place', async (message, cause) => {
  const reading = Promise.resolve().then(() => threadsOf([...MESSAGES, message as ThreadMessage]));
  expect(await refusal(reading)).toMatch(cause);
});
