import { MULTILABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { expect, test } from 'vitest';
import { teachable } from './teachable.ts';

const ITEMS = [
  { label: '["a"]', fold: 0 },
  { label: '["a"]', fold: 1 },
  { label: '["a","b"]', fold: 0 },
  { label: '["b"]', fold: 1 },
  { label: '["a","c"]', fold: 1 },
  { label: '["a","c"]', fold: 1 },
  { label: '[]', fold: 0 },
];

test.each([
  ['relevance', [0, 1, 2, 3, 6]],
  ['powerset', [0, 1]],
] as const)('under %s, an item counts only if another fold could teach its label', (head, places) => {
  const labels = ITEMS.map(({ label }) => label);
  expect(teachable(labelSpace(MULTILABEL, head, labels), ITEMS)).toEqual(places);
});
