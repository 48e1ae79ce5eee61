import { expect, test } from 'vitest';
import { microBatches } from './micro-batches.ts';

test('padded groups stay within the budget, and an item beyond it goes alone', () => {
  const items = [3, 50, 10, 9, 2, 10, 4].map((length) => ({ tokens: new Int32Array(length) }));
  const lengths = microBatches(items, 20).map((group) => group.map(({ tokens }) => tokens.length));
  expect(lengths).toEqual([[50], [10, 10], [9, 4], [3, 2]]);
});
