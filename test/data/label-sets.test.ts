import type { DataSettings } from '@threadwise/contracts';
import { splitProblems } from '@threadwise/ingest';
import { expect, test } from 'vitest';
import { fileWith, jsonLines, read, readLines } from '../support/data-files.ts';

const readSets = (rows: object[], settings: Partial<DataSettings> = {}) =>
  read({
    ...settings,
    path: fileWith(
      jsonLines(rows.map((row, i) => ({ id: `m${i}`, text: `Text ${i}`, ...row }))),
      'sets.jsonl',
    ),
  });
const copies = (count: number, label: string[]) => Array.from({ length: count }, () => ({ label }));

test('a class is named in plain letters rather than in full-width ones', async () => {
  const { items } = await readLines(['id,text,label,split', '1,A,ｆｏｒ,train', '2,B,for,train']);
  expect([...items.values()].map(({ label }) => label)).toEqual(['for', 'for']);
});

test('spellings and merges apply to each member of a set', async () => {
  const sets = [['care', 'Harm'], ['Care.', 'care'], ['hurt', 'harm', 'care'], ['harm'], []];
  const { items } = await readSets(
    sets.map((label) => ({ label, split: 'train' })),
    { mergeLabels: [{ from: ['hurt'], to: 'harm' }] },
  );
  expect([...items.values()].map(({ label }) => label)).toEqual([
    '["care","harm"]',
    '["care"]',
    '["care","harm"]',
    '["harm"]',
    '[]',
  ]);
});

test('a stratified split divides each set by the shares, and leaves a set seen once in training', async () => {
  const rows = [
    copies(50, ['a']),
    copies(20, ['a', 'b']),
    copies(20, ['b']),
    copies(10, []),
    copies(1, ['a', 'c']),
  ].flat();
  const shares = { train: 80, validation: 0, test: 20 };
  const { summary } = await readSets(rows, { split: { method: 'stratified', shares } });
  expect(summary.splits.test.labels).toEqual([
    { label: '["a","b"]', items: 4 },
    { label: '["a"]', items: 10 },
    { label: '["b"]', items: 4 },
    { label: '[]', items: 2 },
  ]);
  expect(splitProblems(summary, ['train', 'test'])).toEqual([
    { fatal: false, message: expect.stringMatching(/^The test split has no item labelled "c",/) as string },
  ]);
  expect(splitProblems(summary).find(({ fatal }) => fatal)?.message).toMatch(/validation split is empty/);
});

test('a combination that training lacks is no problem, but one set for all of training is', async () => {
  const problems = async (train: string[][]) => {
    const rows = [
      ...train.map((label) => ({ label, split: 'train' })),
      { label: ['a'], split: 'test' },
      { label: ['a', 'b'], split: 'test' },
    ];
    return splitProblems((await readSets(rows)).summary, ['train']).filter(({ message }) =>
      message.includes('train'),
    );
  };
  expect(await problems([['a'], ['b']])).toEqual([]);
  expect(await problems([['a', 'b']])).toMatchObject([{ fatal: true }]);
});

test('equal texts are one item, unless they are placeholders or replies', async () => {
  const rows = ['Same text', 'same  TEXT', '[deleted]', '[deleted]'].map((text, i) => ({
    text,
    label: i === 3 ? ['a', 'b'] : [i % 2 ? 'a' : 'b'],
  }));
  const { items } = await readSets(rows);
  expect([...items.keys()].sort()).toEqual(['m0', 'm2', 'm3']);
  expect(items.get('m0')!.label).toBe('["a","b"]');
  const replies = [{ id: 'q' }, ...rows.map((row) => ({ ...row, parent_id: 'q' }))];
  expect((await readSets(replies)).items.size).toBe(4);
});
