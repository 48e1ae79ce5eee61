import { SINGLE_LABEL } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { chooseToLabel, marginOf } from './active-learning.ts';

const candidate = (thread: string, label: string, p: number) => ({
  thread,
  label,
  probabilities: [p, 1 - p],
});

test('a rare label has its turn before less sure messages of a common one', () => {
  const candidates = [
    candidate('1', 'common', 0.6),
    candidate('2', 'common', 0.5),
    candidate('3', 'common', 0.55),
    candidate('4', 'rare', 0.1),
  ];
  expect(chooseToLabel(SINGLE_LABEL, candidates, 3)).toEqual([3, 1, 2]);
});

test('a thread gives more than its share only when the others have run out', () => {
  const candidates = [0.5, 0.6, 0.7, 0.8]
    .map((p) => candidate('long', 'a', p))
    .concat(candidate('short', 'a', 0.99));
  expect(chooseToLabel(SINGLE_LABEL, candidates, 2)).toEqual([0, 4]);
  expect(chooseToLabel(SINGLE_LABEL, candidates, 4)).toEqual([0, 1, 4, 2]);
  expect(chooseToLabel(SINGLE_LABEL, candidates, 9)).toHaveLength(5);
});

test('of a label set, the least sure label counts', () => {
  expect(marginOf({ task: 'multilabel', targets: [] }, [0.99, 0.25, 0.01])).toBe(0.5);
});
