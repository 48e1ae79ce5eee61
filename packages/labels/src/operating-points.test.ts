import { expect, test } from 'vitest';
import { flagsOf, pointOn, whyUnreached } from './operating-points.ts';
import { cutsOf } from './ranking.ts';

/** From the likeliest item down, + for one of the class. The nth has the probability 1 − n / 100. */
const cutsFor = (items: string) =>
  cutsOf(
    Array.from(items, (mark) => mark === '+'),
    Array.from(items, (_, n) => 1 - n / 100),
  );
const CUTS = cutsFor('++++-+++++++-+----+-+-----');

test('a precision takes the threshold that finds the most, and flags nothing needless', () => {
  expect(pointOn(CUTS, { label: 'a', precision: 80 })).toMatchObject({
    threshold: expect.closeTo(0.865, 10) as number,
    validation: { precision: (100 * 12) / 14, recall: (100 * 12) / 14 },
  });
});

test('a recall takes the highest threshold that reaches it', () => {
  expect(pointOn(CUTS, { label: 'a', recall: 50 }).validation).toEqual({ precision: 87.5, recall: 50 });
});

test('a precision that only a handful reach has no threshold, and says what can be had', () => {
  const point = pointOn(CUTS, { label: 'a', precision: 99 });
  expect([point.threshold, flagsOf([point], { a: 1 })]).toEqual([null, []]);
  expect(whyUnreached(point)).toContain('The most is 91.7%, at a recall of 78.6%');
  expect(whyUnreached(pointOn([], { label: 'a', recall: 50 }))).toContain('too few');
});
