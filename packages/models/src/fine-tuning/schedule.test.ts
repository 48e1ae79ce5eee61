import { RECIPES } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { rateSchedule } from './schedule.ts';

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
