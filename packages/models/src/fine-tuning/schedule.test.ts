import { RECIPES } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { headPeakRate, rateSchedule } from './schedule.ts';

test('the rate rises, then falls towards 0', () => {
  const schedule = rateSchedule({ ...RECIPES.tuned, warmup: 0.2, maxEpochs: 2 }, 5);
  expect([0, 1, 2, 6, 9].map(schedule)).toEqual([0.5, 1, 1, 0.5, 0.125]);
});

test("the paper's rate is constant", () => {
  expect([0, 1e6].map(rateSchedule(RECIPES.paper, 5))).toEqual([1, 1]);
});

test('a schedule without an end is refused', () => {
  expect(() => rateSchedule({ ...RECIPES.tuned, maxEpochs: null }, 5)).toThrow('Set train.maxEpochs');
});

test.each([
  ['auto', 2e-5, 2e-3],
  ['auto', 4e-3, 4e-3],
  [null, 2e-5, 2e-5],
  [1e-4, 4e-3, 1e-4],
] as const)('a head set to %s, over an encoder at %d, learns at %d', (headLearningRate, peak, expected) => {
  expect(headPeakRate({ ...RECIPES.tuned, headLearningRate }, peak)).toBe(expected);
});
