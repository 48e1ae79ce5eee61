import { expect, test } from 'vitest';
import { shareOf } from './class-results.ts';

const twenty = (threadOf: (i: number) => number) =>
  Array.from({ length: 20 }, (_, i) => ({ thread: threadOf(i), i }));

test("a share has Wilson's interval, as SciPy's binomtest gives it", () => {
  const { low, high } = shareOf(
    twenty((i) => i),
    ({ i }) => i < 16,
    0.05,
  )!;
  expect([low, high]).toEqual([expect.closeTo(58.3983, 3), expect.closeTo(91.9342, 3)]);
  expect(
    shareOf(
      twenty((i) => i),
      () => true,
      0.05,
    )!.low,
  ).toBeCloseTo(83.8875, 3);
});

test('items that err by whole threads count as their threads', () => {
  const five = twenty((i) => i).slice(0, 5);
  expect(
    shareOf(
      twenty((i) => i >> 2),
      ({ i }) => i < 16,
      0.05,
    )!.low,
  ).toBeCloseTo(shareOf(five, ({ i }) => i < 4, 0.05)!.low, 8);
});
