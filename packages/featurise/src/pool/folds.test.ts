import { expect, test } from 'vitest';
import { assignFolds } from './folds.ts';

const alone = (counts: Record<string, number>) =>
  Object.entries(counts)
    .flatMap(([label, count]) => Array<string>(count).fill(label))
    .map((label, group) => ({ label, group }));

const sizes = (folds: number[]) => [0, 1, 2, 3, 4].map((fold) => folds.filter((one) => one === fold).length);
const range = (values: number[]) => Math.max(...values) - Math.min(...values);

test('every label set is spread evenly, and the rare ones fill up the small folds', () => {
  const counts = { '["a"]': 52, '["a","b"]': 13, '[]': 7, '["c"]': 1, '["d"]': 1, '["e"]': 1 };
  const items = alone(counts);
  const folds = assignFolds(items, 5, 0);
  for (const label of Object.keys(counts))
    expect(range(sizes(folds.filter((_, row) => items[row]!.label === label)))).toBeLessThanOrEqual(1);
  expect(range(sizes(folds))).toBeLessThanOrEqual(2);
});

test('a seed gives its own folds, every time', () => {
  const items = alone({ a: 20, b: 20 });
  expect(assignFolds(items, 5, 1)).toEqual(assignFolds(items, 5, 1));
  expect(assignFolds(items, 5, 1)).not.toEqual(assignFolds(items, 5, 2));
});

test('a group stays whole, and as many groups as folds leave no fold empty', () => {
  const items = [0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 4].map((group, row) => ({ group, label: String(row % 2) }));
  const folds = assignFolds(items, 5, 0);
  expect(new Set(items.map(({ group }, row) => `${group} ${folds[row]!}`)).size).toBe(5);
  expect(sizes(folds).sort()).toEqual([1, 1, 1, 2, 6]);
});

test('fewer groups than folds are refused', () => {
  expect(() => assignFolds(alone({ a: 2, b: 1 }), 5, 0)).toThrow(
    /5 folds, and the 3 training and validation items can fill only 3.*crossValidation.folds to 3\.$/,
  );
});
