import { expect, test } from 'vitest';
import reference from '../../../test/reference/t-test.json' with { type: 'json' };
import welch from '../../../test/reference/welch-test.json' with { type: 'json' };
import { spread } from './spread.ts';
import { tTest, welchTest } from './t-test.ts';

test.each(reference.cases)('agrees with SciPy on $name', ({ a, b, ...expected }) => {
  const { t, df, p } = tTest(a, b);
  expect(t).toEqual(expected.t === null ? null : expect.closeTo(expected.t, 9));
  expect(df).toBe(expected.df);
  // SciPy's p is NaN when every score is the same.
  expect(Math.abs(p - (expected.p ?? 1))).toBeLessThanOrEqual(1e-7 * p);
  expect(spread(a).sd).toBeCloseTo(expected.sd, 12);
});

test('rounding does not set equal scores apart', () => {
  // Summed and divided, three times 0.1 has the mean 0.10000000000000002, and four times has 0.1.
  expect(tTest([0.1, 0.1, 0.1], [0.1, 0.1, 0.1, 0.1])).toEqual({ t: null, df: 5, p: 1 });
});

test.each(welch.cases)("Welch's test agrees with SciPy on $name", ({ a, b, ...expected }) => {
  const { t, df, p } = welchTest(a, b);
  expect(t).toBeCloseTo(expected.t, 9);
  expect(df).toBeCloseTo(expected.df, 9);
  expect(p / expected.p).toBeCloseTo(1, 6);
});

test("Welch's test of two constants is not NaN", () => {
  expect(welchTest([1, 1], [1, 1])).toEqual({ t: null, df: null, p: 1 });
  expect(welchTest([1, 1], [2, 2])).toEqual({ t: null, df: null, p: 0 });
});
