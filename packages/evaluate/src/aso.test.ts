import { mean } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import reference from '../../../test/reference/aso.json' with { type: 'json' };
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

test.each(reference.cases)('$name: agrees with deep-significance', ({ a, b, ratio, reverseRatio, bound }) => {
  // The library never counts the first grid point as a violation, so it is right only for the side that leads there.
  const expected = Math.min(...b) > Math.min(...a) ? 1 - reverseRatio : ratio;
  expect(violationRatio(a, b)).toBeCloseTo(expected, 12);
  const bounds = Array.from({ length: 20 }, (_, seed) => aso(a, b, 0.05, createRandom(seed)).epsilonMin);
  // That point moves its bound by about as much as its ratio.
  const error = Math.abs(mean(bounds) - Math.min(1, bound.mean + expected - ratio));
  expect(error).toBeLessThanOrEqual(4 * bound.sd * Math.sqrt(1 / bounds.length + 1 / reference.seeds));
});
