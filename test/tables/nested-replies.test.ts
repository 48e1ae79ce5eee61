import { expect, test } from 'vitest';
import { fileWith, jsonLines, readUnlabelled } from '../support/data-files.ts';

const REPLY = { id: 2, text: 'B' };
const readRows = (rows: object[]) => readUnlabelled({ path: fileWith(jsonLines(rows), 'rows.jsonl') });

test.each([{ replies: [REPLY] }, { replies: { count: 1, data: [REPLY] } }])(
  'the replies in %j are read',
  async (more) => {
    const { messages, repairs } = await readRows([
      { id: '1', text: 'A', ...more },
      { id: '3', text: 'C' },
    ]);
    expect([messages.get('2')!.parent, repairs]).toEqual(['1', {}]);
  },
);

test.each([
  { Comments: [{ reply: 'B' }] },
  { replies: { 2: REPLY } },
  { title: 'A post on Reddit', selftext: '', comments: [REPLY] },
  { id_str: '1', replies: [REPLY] },
])('the replies in %j are reported', async (more) => {
  const { repairs } = await readRows([
    { id: '1', text: 'A', ...more },
    { id: '3', text: 'C', title: 'C' },
  ]);
  expect(repairs['nested-replies']).toBe(1);
});

test.each([
  { replies: [] },
  { replies: [2, 3] },
  { comments: { data: [], summary: { total: 0 } } },
  { tokens: [{ id: 0, text: 'A', start: 0, end: 1 }] },
])('%j holds no replies', async (more) => {
  const { messages, repairs } = await readRows([
    { id: 1, text: 'A', ...more },
    { id: 3, text: 'C' },
  ]);
  expect([[...messages.keys()].sort(), repairs]).toEqual([['1', '3'], {}]);
});
