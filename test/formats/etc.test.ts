import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, read, REAL_DATA, refusal } from '../support/data-files.ts';

const ROWS = [
  'Roads &amp; rails for @someone,Red Party,FAVOR,Blue Party,AGAINST,Train',
  'Neither,Red Party,none,Blue Party,NONE,Dev',
  'Both,Red Party,FAVOR,Blue Party,FAVOR,Train',
  'Both,Red Party,FAVOR,Blue Party,FAVOR,Test',
  'Both,Red Party,NONE,Blue Party,FAVOR,Train',
  'Unlabelled,Red Party,,Blue Party,,',
  'Both,Red Party,AGAINST,Green List,FAVOR,Train',
];
const readRows = (rows: string[], subset?: string) => {
  const lines = ['Tweet,Target 1,Stance 1,Target 2,Stance 2,Test/Train/Dev', ...rows];
  return read({ path: fileWith(lines.join('\n'), 'all_data_tweet_text.csv'), subset });
};

test('a pair of targets is a task, with its given splits and no text in two of them', async () => {
  const { summary, items, messages, repairs } = await readRows(ROWS, 'rp_bp');
  expect(summary.labelling).toEqual({ task: 'multi-target', targets: ['Red Party', 'Blue Party'] });
  expect(
    [...items.values()].map(({ message, label, split }) => [messages.get(message)!.text, label, split]),
  ).toEqual([
    ['Roads & rails for @USER', '["FAVOR","AGAINST"]', 'train'],
    ['Neither', '["NONE","NONE"]', 'validation'],
    ['Both', '["FAVOR","FAVOR"]', 'test'],
  ]);
  expect(repairs).toEqual({ 'repeated-text': 2, 'conflicting-text': 1 });
  expect((await readRows(ROWS.toReversed(), 'RP_BP')).items).toEqual(items);
});

test('a JSON file of one row is read', async () => {
  const row = { Tweet: 'A', 'Target 1': 'Red', 'Stance 1': 'NONE', 'Target 2': 'Blue', 'Stance 2': 'FAVOR' };
  const path = fileWith(JSON.stringify({ ...row, 'Test/Train/Dev': 'Train' }), 'row.json');
  expect((await read({ path, format: 'etc' })).items.size).toBe(1);
});

test('a file with one pair needs no subset', async () => {
  expect((await readRows(ROWS.slice(-1))).summary.labelling.targets).toEqual(['Red Party', 'Green List']);
});

test.each([
  [ROWS, undefined, /holds several tasks\. Set data\.subset .* "RP_BP", "RP_GL"/],
  [ROWS, 'DT_HC', /has no subset "DT_HC"/],
  [[], undefined, /holds no texts/],
  [['Text,A,FAVOR,B,,Train'], undefined, /2: "" is not a stance/],
  [['Text,A,FAVOR,,NONE,Train'], undefined, /2: a target is blank/],
  [
    [ROWS[0]!, 'Text,Rose Party,NONE,Blue Party,NONE,Test'],
    undefined,
    /3: the target "Rose Party" has the initials/,
  ],
])('a wrong subset or row is refused: %#', async (rows, subset, cause) => {
  expect(await refusal(readRows(rows, subset))).toMatch(cause);
});

test.skipIf(!REAL_DATA).each([
  ['DT_HC', 821],
  ['DT_TC', 583],
  ['HC_BS', 783],
])('every real tweet about %s is an item, or is merged into one', async (subset, tweets) => {
  const { items, repairs } = await read({ path: join(REAL_DATA!, 'etc/all_data_tweet_text.csv'), subset });
  expect(items.size + (repairs['repeated-text'] ?? 0)).toBe(tweets);
  expect(repairs).not.toHaveProperty('text-across-splits');
  expect(items.size).toBeGreaterThan(0.95 * tweets);
});
