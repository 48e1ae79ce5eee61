import { expect, test } from 'vitest';
import { chooseToLabel, marginOf } from './active-learning.ts';
import { labelSpace } from './label-space.ts';

const candidate = (thread: string, label: string, p: number) => ({
  thread,
  label,
  margin: Math.abs(2 * p - 1),
});

test('a rare label has its turn before less sure messages of a common one', () => {
  const candidates = [
    candidate('1', 'common', 0.6),
    candidate('2', 'common', 0.5),
    candidate('3', 'common', 0.55),
    candidate('4', 'rare', 0.1),
  ];
  expect(chooseToLabel(candidates, 3)).toEqual([3, 1, 2]);
});

test('a thread gives more than its share only when the others have run out', () => {
  const candidates = [0.5, 0.6, 0.7, 0.8]
    .map((p) => candidate('long', 'a', p))
    .concat(candidate('short', 'a', 0.99));
  expect(chooseToLabel(candidates, 2)).toEqual([0, 4]);
  expect(chooseToLabel(candidates, 4)).toEqual([0, 1, 4, 2]);
  expect(chooseToLabel(candidates, 9)).toHaveLength(5);
});

test('the least sure label or target counts, under a powerset too', () => {
  const sets = labelSpace({ task: 'multilabel', targets: [] }, 'powerset', ['["a","b"]', '["c"]']);
  expect(marginOf(sets, [0.99, 0.25, 0.01])).toBe(0.5);
  const targets = labelSpace({ task: 'multi-target', targets: ['x', 'y'] }, 'relevance', [
    '["a","a"]',
    '["b","b"]',
    '["c","b"]',
  ]);
  expect(marginOf(targets, [0.5, 0.25, 0.25, 1, 0])).toBe(0.25);
  expect(marginOf(targets, [1 / 3, 1 / 3, 1 / 3, 1, 0])).toBe(0);
});
