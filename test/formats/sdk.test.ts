import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, read, refusal } from '../support/data-files.ts';

const EMPTY = { dialogue: [], target_label: [] };
const TRAIN = {
  dialogue: [
    ['Aa.', 'Bb.', 'Cc @x.'],
    ['Aa.', 'Bb.', 'Dd.'],
    ['Aa.', 'Bb.'],
    ['Aa.', 'Bb.'],
    ['Aa.', 'Bb.'],
  ],
  author_id: [
    ['x', 'y', 'x'],
    [7, 8, null],
    ['x', 'y'],
    ['x', 'y'],
    ['x', 'x'],
  ],
  time: [
    [0, 23760000, 90060000],
    [5, 23760005, 23760005],
    [0, 23760000],
    [0, 23760000],
    [0, 23760000],
  ],
  target_label: [0, '1', 1, 0, 1],
  sequence_label: 'never read',
};
const readSdk = (train: object) =>
  read({
    path: folderWith({ 'train_sdk.json': train, 'validation_sdk.json': EMPTY, 'test_sdk.json': EMPTY }),
  });

test('chains share a message where text, time and local id agree, and every row is an item', async () => {
  const { summary, messages, items, repairs } = await readSdk(TRAIN);
  expect(summary).toMatchObject({ layout: 'sdk', messages: 5, threads: 1, splitMethod: 'given' });
  const targets = Array.from(items.values(), ({ message, label }) => {
    const { text, localId, minutes } = messages.get(message)!;
    return [text, localId, minutes, label].join(' ');
  });
  expect(targets.sort()).toEqual([
    'Bb. 0 396 support',
    'Bb. 1 396 counter',
    'Bb. 1 396 support',
    'Cc @USER. 0 1501 counter',
    'Dd. 2 396 support',
  ]);
  expect(repairs).toEqual({ 'repeated-chain': 1, 'deleted-author': 1 });
});

test('each of many replies to one claim is found again by later chains', async () => {
  const dialogue = Array.from({ length: 60 }, (_, i) => ['Aa.', `B${i % 30}.`, `C${i}.`]);
  const { summary } = await readSdk({ dialogue, target_label: dialogue.map(() => 0) });
  expect(summary).toMatchObject({ messages: 91, threads: 1 });
});

test('ids depend on neither row order nor author names', async () => {
  const renamed = JSON.parse(JSON.stringify(TRAIN).replace(/\bx\b/g, 'z')) as Record<string, unknown[]>;
  const reversed = Object.entries(renamed).map(
    ([name, column]) => [name, Array.from(column).reverse()] as const,
  );
  expect(await readSdk(Object.fromEntries(reversed))).toEqual(await readSdk(TRAIN));
});

test('authors and times are optional', async () => {
  const { summary } = await readSdk({ dialogue: TRAIN.dialogue, target_label: TRAIN.target_label });
  expect([summary.features, summary.messages, summary.splits.train.items]).toEqual([['replies'], 4, 5]);
});

test.each([
  [{ target_label: [0] }, /train_sdk\.json: target_label has 1 entries, but dialogue has 5/],
  [{ time: TRAIN.time.toReversed() }, /time\[0\] has 2 entries, but dialogue\[0\] has 3/],
  [{ target_label: [0, 1, 2, 0, 1] }, /at target_label\[2\]/],
  [{ dialogue: undefined }, /at dialogue/],
  [{ author_id: [[2 ** 60]] }, /at author_id\[0\]\[0\].*as a string/],
])('refuses a file with %j', async (change, message) => {
  expect(await refusal(readSdk({ ...TRAIN, ...change }))).toMatch(message);
});

test('absent files are named, with how to ask for them', async () => {
  const path = folderWith({ 'train_sdk.json': TRAIN });
  expect(await refusal(read({ path }))).toContain(`Not found:\n  ${join(path, 'validation_sdk.json')}\n`);
  const nothing = read({ path: join(path, 'sdk'), format: 'sdk' });
  expect(await refusal(nothing)).toMatch(/sdk.train_sdk\.json[^]*on request.*github\.com\/dhfbk\/PuCC/);
});
