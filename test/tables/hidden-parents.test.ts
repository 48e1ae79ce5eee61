import type { DataSettings } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { readLines, refusal } from '../support/data-files.ts';

const ROWS = [
  ['a1', 'x/1', '', ''],
  ['a2', 'x/2', 'a1', 'x/1'],
  ['a3', 'x/3', 'a1', 'x/1'],
  ['a4', 'x/4', 'a2', 'x/2'],
];
const table = (cells: (row: string[]) => object) =>
  ROWS.map((row) =>
    JSON.stringify({ id: row[0], chat_id: 7, text: `On ${row[0]!}`, label: 'x', ...cells(row) }),
  );

test.each<[string, string[], DataSettings['columns']]>([
  ['ids', table((row) => ({ responds: row[2] })), { parent_id: 'responds' }],
  [
    'links',
    table((row) => ({ url: row[1], responds: row[3] })),
    { parent_id: 'responds', parent_key: 'url' },
  ],
])(
  'no chain is inferred while a column names parents by their %s, and the settings in the error read it',
  async (_, rows, columns) => {
    const said = await refusal(readLines(rows));
    for (const [field, name] of Object.entries(columns!))
      expect(said).toMatch(new RegExp(`data.columns.${field}(:| to) "${String(name)}"`));
    expect((await readLines(rows, { columns })).messages.get('a4')!.parent).toBe('a2');
    expect((await readLines(rows, { columns: { parent_id: false } })).messages.get('a4')!.parent).toBe('a3');
  },
);

test("a column of each conversation's first id, or of the chain's own parents, changes nothing", async () => {
  const rows = table(([id]) => ({ first: 'a1', previous: id === 'a1' ? '' : `a${Number(id![1]) - 1}` }));
  expect((await readLines(rows)).messages.get('a4')!.parent).toBe('a3');
});

test('a conversation that is the id of a message outside it is refused', async () => {
  const rows = [
    'id,thread_id,text,label',
    'comment1,video77,A,',
    'comment2,comment1,B,x',
    'comment3,comment1,C,y',
  ];
  expect(await refusal(readLines(rows))).toContain('set data.columns.parent_id to "thread_id"');
});

test('a flag is no column of parents, and parents are found in any order of many rows', async () => {
  const chats = (cells: (turn: number, id: number) => string) =>
    Array.from(
      { length: 4000 },
      (_, id) => `m${id},${Math.floor(id / 10)},${(id % 10) + 1},Text,x,${cells(id % 10, id)}`,
    );
  const header = 'id,chat_id,turn,text,label,other';

  expect((await readLines([header, ...chats((turn) => String(turn % 2))])).messages.get('m3')!.parent).toBe(
    'm2',
  );
  const shuffled = createRandom('rows').shuffle(chats((turn, id) => (turn > 0 ? `m${id - turn}` : '')));
  expect(await refusal(readLines([header, ...shuffled]))).toContain('parent_id to "other"');
});
