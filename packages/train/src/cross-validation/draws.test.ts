import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { drawShare } from './draws.ts';

const alone = (counts: number[]) =>
  counts
    .flatMap((count, label) => Array<string>(count).fill(String(label)))
    .map((label, group) => ({ label, group }));

test.each([
  // Python's [round(share * g) for g in (1, 2, 3, 5, 15, 40)]
  [0.1, [0, 0, 0, 0, 2, 4]],
  [0.5, [0, 1, 2, 2, 8, 20]],
  [0.7, [1, 1, 2, 4, 10, 28]],
  [1, [1, 2, 3, 5, 15, 40]],
])('the share %d of each label set is drawn, and the rest is left', (share, expected) => {
  const items = alone([1, 2, 3, 5, 15, 40]);
  const { drawn, rest } = drawShare(items, share, createRandom(0));
  expect(expected.map((_, label) => drawn.filter((at) => items[at]!.label === String(label)).length)).toEqual(
    expected,
  );
  expect([...drawn, ...rest].sort((a, b) => a - b)).toEqual([...items.keys()]);
});

test('a thread is drawn whole, under its commonest label', () => {
  const items = ['aab', 'baa', 'abb', 'bb'].flatMap((labels, group) =>
    Array.from(labels, (label) => ({ label, group })),
  );
  const draws = Array.from({ length: 40 }, (_, round) => drawShare(items, 0.5, createRandom(round)).drawn);
  const groups = draws.map((drawn) => drawn.map((at) => items[at]!.group).join(''));
  expect([...new Set(groups)].sort()).toEqual(['000222', '00033', '111222', '11133']);
});
