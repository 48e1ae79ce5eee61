import { readFileSync } from 'node:fs';
import type { DataSettings } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { fileWith, readLines, readUnlabelled, refusal } from '../support/data-files.ts';

const REFERENCE = JSON.parse(readFileSync('test/reference/alpha.json', 'utf8')) as {
  single: { ballots: number[][]; alpha: number };
  flags: { ballots: number[][][]; alpha: number };
};

const rowsOf = <Vote>(ballots: Vote[][], cells: (vote: Vote) => object) =>
  ballots.flatMap((votes, id) =>
    votes.map((vote, annotator) => JSON.stringify({ id, text: `Text ${id}`, annotator, ...cells(vote) })),
  );

test("alpha is the krippendorff package's, for classes, label sets and targets", async () => {
  const { single, flags } = REFERENCE;
  const alphaOf = async (...given: Parameters<typeof readLines>) =>
    (await readLines(...given)).summary.agreement!.alpha;
  const columns = rowsOf(flags.ballots, ([a, b, c]) => ({ a, b, c }));
  const label = ['a', 'b', 'c'];

  expect(await alphaOf(rowsOf(single.ballots, (label) => ({ label })))).toBeCloseTo(single.alpha, 12);
  expect(await alphaOf(columns, { columns: { label } })).toBeCloseTo(flags.alpha, 12);
  expect(await alphaOf(columns, { columns: { label }, task: 'multi-target' })).toBeCloseTo(flags.alpha, 12);
});

test('one annotator is scored against the others, whose ties go to each side in turn', async () => {
  const rows = rowsOf(
    [
      ['a', 'a', 'a'],
      ['b', 'b', 'b'],
      ['a', 'a', 'b'],
    ],
    (label) => ({ label, split: 'test' }),
  );
  const { summary } = await readLines(rows);

  // Of the third message, one "a" is right, and the other and the "b" are wrong: F1 is 8/10 for a, and 6/8 for b.
  expect(summary.agreement).toMatchObject({
    messages: 3,
    votes: 9,
    annotatorScore: 77.5,
    test: { items: 3, annotatorScore: 77.5 },
  });
  expect((await readLines(rows.toReversed())).summary).toEqual(summary);
});

test('classes that are merged vote together, even one that wins nowhere', async () => {
  const rows = rowsOf([['deny', 'query', 'support', 'comment', 'comment']], (label) => ({ label }));
  const { items } = await readLines(rows, {
    mergeLabels: [{ from: ['deny', 'query', 'support'], to: 'stance' }],
  });
  expect(items.get('0')!.label).toBe('stance');
});

test('rows that are merely repeated are no votes', async () => {
  expect((await readLines(['id,text,label', '1,A,x', '1,A,X'])).summary.agreement).toBeUndefined();
});

test.each([
  '{"a": "x", "b": "y"}',
  '[{"name": "x", "by": 1}]',
  '["x", "y"',
  "[[['x']]]",
  '{"taxonomy": [["x", "y"]]}',
])('the label %s is refused, and not cut into classes', async (cell) => {
  const rows = ['id,text,label', '1,A,x', `2,B,"${cell.replaceAll('"', '""')}"`];
  expect(await refusal(readLines(rows))).toMatch(/row 3: the label .* is not understood/);
});

test('settings for votes neither refuse nor merge the rows of new messages', async () => {
  const path = fileWith('chat_id,text\n1,Coming?\n1,yes\n1,Sure?\n1,yes');
  expect((await readUnlabelled({ path, votes: true, columns: { annotator: 'who' } })).messages.size).toBe(4);
});

test.each<[string, string, Partial<DataSettings>?]>([
  ['a joined text', 'label|1,NA,A,x;x;y'],
  [
    "NumPy's arrays",
    `label|1,NA,A,"[array(['x'], dtype=object)\n array(['x'], dtype=object) array(['y'], dtype=object)]"`,
  ],
  [
    "columns with R's missing values",
    'a,b,c|1,NA,A,NA,NA,x',
    { columns: { label: ['a', 'b', 'c'] }, votes: true },
  ],
])('votes as %s', async (_, rows, settings) => {
  expect((await readLines(`id,parent,text,${rows}`.split('|'), settings)).items.get('1')!.label).toBe('x');
});

test('lists of 0 and 1 are refused until they are called votes or flags', async () => {
  const rows = [
    [0, 0, 1],
    [1, 1, 0],
  ].map((labels, id) => JSON.stringify({ id, text: `Text ${id}`, labels }));
  const second = async (settings: Partial<DataSettings>) =>
    (await readLines(rows, settings)).items.get('1')!.label;

  expect(await refusal(second({}))).toContain('could be votes, or a flag for each label');
  expect(await second({ votes: true })).toBe('1');
  expect(await second({ columns: { label: ['labels.0', 'labels.1', 'labels.2'] } })).toBe(
    '["labels.0","labels.1"]',
  );
});
