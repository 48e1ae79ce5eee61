import type { Labelling } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { labelSpace } from './label-space.ts';
import { scoreOf } from './task-score.ts';
import { tuneThresholds } from './thresholds.ts';

const MULTILABEL: Labelling = { task: 'multilabel', targets: [] };
const space = labelSpace(MULTILABEL, 'relevance', ['["a","b","c"]']);
// The model is shy of a and too sure of b. It never sees c, and has no column for d.
const truth = ['["a"]', '["a"]', '["a","b"]', '["b"]', '[]', '["d"]'];
const probabilities = [
  [0.32, 0.1, 0],
  [0.33, 0.1, 0],
  [0.34, 0.9, 0],
  [0.2, 0.8, 0],
  [0.1, 0.72, 0],
  [0.1, 0.1, 0],
];

test.each([
  ['fixed', [0.5, 0.5, 0.5], 1.5],
  ['shared', [0.3, 0.3, 0.3], 4],
  ['per-label', [0.3, 0.75, 0.3], 5],
] as const)('%s thresholds are %j', (how, thresholds, agreement) => {
  const tuned = tuneThresholds(space, how, truth, probabilities);
  expect(tuned).toEqual({ ...space, thresholds });
  expect(scoreOf(tuned, truth, probabilities)).toBeCloseTo((100 * agreement) / 6, 10);
});

test('where no threshold gains, they stay at 0.5', () => {
  expect(tuneThresholds(space, 'per-label', ['["a"]'], [[1, 0, 0]])).toEqual(space);
});

test('the powerset has none to tune', () => {
  const powerset = labelSpace(MULTILABEL, 'powerset', ['["a"]', '["b"]', '[]']);
  expect(tuneThresholds(powerset, 'shared', truth, probabilities)).toBe(powerset);
});
