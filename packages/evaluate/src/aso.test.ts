import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { aso, violationRatio } from './aso.ts';

test('the violation ratio is the share of squared gaps that go the wrong way', () => {
  // The first 100 grid points see 0 against 1, and the other 99 see 5 against 3.
  expect(violationRatio([5, 0], [1, 3])).toBe(100 / (100 + 99 * 4));
  expect(violationRatio([3, 4, 5], [1, 2])).toBe(0);
  expect(violationRatio([1, 2], [3, 4, 5])).toBe(1);
  expect(violationRatio([1, 2], [2, 1])).toBe(0.5);
});

test('the bound adds z standard deviations of the resampled ratio', () => {
  // Against a constant 1, the resamples {0, 0}, {0, 3}, {3, 0} and {3, 3} are equally likely.
  const ratios = [1, 100 / 496, 100 / 496, 0];
  const sd = Math.sqrt(mean(ratios.map((ratio) => (ratio - mean(ratios)) ** 2)));
  const margin = (alpha: number) => aso([0, 3], [1, 1], alpha, createRandom('aso')).epsilonMin - 100 / 496;
  expect(margin(0.05)).toBeCloseTo(1.644854 * sd, 1);
  expect(margin(0.05 / 2) / margin(0.05)).toBeCloseTo(1.959964 / 1.644854, 5);
});

test('separated scores are bounded by 0 one way and by 1 the other', () => {
  expect(aso([4, 5, 6], [1, 2, 3], 0.05, createRandom('aso'))).toEqual({
    epsilonMin: 0,
    reverseEpsilonMin: 1,
  });
});

interface Vectors {
  cases: {
    name: string;
    a: number[];
    b: number[];
    violation_ratio: number;
    violation_ratio_if_first_point_counted: number;
    eps_min: { mean: number; sd: number };
  }[];
}

const data = process.env.THREADWISE_TEST_DATA;

test.skipIf(!data)('agrees with deep-significance', () => {
  const { cases } = JSON.parse(readFileSync(join(data!, '../vectors/aso.json'), 'utf8')) as Vectors;
  expect(cases).toHaveLength(6);
  for (const { name, a, b, eps_min, violation_ratio, violation_ratio_if_first_point_counted } of cases) {
    expect(violationRatio(a, b), name).toBeCloseTo(violation_ratio_if_first_point_counted, 12);
    // The library skips the first grid point, which moves its bound by about as much as its ratio.
    const shift = violation_ratio_if_first_point_counted - violation_ratio;
    const bounds = Array.from({ length: 20 }, (_, seed) => aso(a, b, 0.05, createRandom(seed)).epsilonMin);
    const error = Math.abs(mean(bounds) - Math.min(1, eps_min.mean + shift));
    expect(error, name).toBeLessThanOrEqual(4 * eps_min.sd * Math.sqrt(2 / 20));
  }
});
