import { SINGLE_LABEL } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import reference from '../../../test/reference/ranking.json' with { type: 'json' };
import { scoreBatch } from './batch-scores.ts';

const inThreads = (count: number) =>
  reference.items.map((item, i) => ({ ...item, thread: String(i % count) }));

test("each class has scikit-learn's precision, recall, F1, average precision and ROC AUC", () => {
  const close = (scores: object) =>
    Object.fromEntries(
      Object.entries(scores).map(([key, value]) => [
        key,
        typeof value === 'number' ? expect.closeTo(value, 10) : value,
      ]),
    );
  expect(scoreBatch(SINGLE_LABEL, inThreads(40)).classes).toMatchObject(reference.classes.map(close));
});

test('the interval holds the score, narrows with more threads, and needs five', () => {
  const widthOf = (items: ReturnType<typeof inThreads>) => {
    const { score, interval } = scoreBatch(SINGLE_LABEL, items);
    expect([interval!.low < score, score < interval!.high]).toEqual([true, true]);
    return interval!.high - interval!.low;
  };
  const fourfold = [0, 1, 2, 3].flatMap((copy) =>
    inThreads(80).map((item) => ({ ...item, thread: `${copy} ${item.thread}` })),
  );
  expect(widthOf(fourfold) / widthOf(inThreads(80))).toBeCloseTo(0.5, 0.7);
  expect(scoreBatch(SINGLE_LABEL, inThreads(4)).interval).toBeNull();
});

test('a class that no item has, or that all have, has no ranking', () => {
  const items = [{ thread: '1', truth: 'a', predicted: 'b', probabilities: { a: 0.4, b: 0.6 } }];
  expect(scoreBatch(SINGLE_LABEL, items).classes).toMatchObject([
    { name: 'a', averagePrecision: 100, rocAuc: null },
    { name: 'b', averagePrecision: null, rocAuc: null },
  ]);
});
