import { SINGLE_LABEL } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { doubtOf } from './doubts.ts';
import { labelSpace } from './label-space.ts';

test('a class is borne out by its own probability, and one that the model lacks by none', () => {
  const space = labelSpace(SINGLE_LABEL, 'powerset', ['a', 'b', 'c']);
  expect(doubtOf(space, 'b', [0.7, 0.1, 0.2])).toEqual({ probability: 0.1, likeliest: 'a' });
  expect(doubtOf(space, 'd', [0.7, 0.1, 0.2]).probability).toBe(0);
});

test.each(['powerset', 'relevance'] as const)('under %s, the weakest label or target counts', (head) => {
  const sets = labelSpace({ task: 'multilabel', targets: [] }, head, ['["a"]', '["a","b"]']);
  expect(doubtOf(sets, '["a"]', [0.875, 0.75])).toEqual({ probability: 0.25, likeliest: '["a","b"]' });
  expect(doubtOf(sets, '["a","c"]', [0.875, 0.25]).probability).toBe(0);
  const targets = labelSpace({ task: 'multi-target', targets: ['x', 'y'] }, head, ['["a","b"]', '["b","a"]']);
  expect(doubtOf(targets, '["a","b"]', [0.9, 0.1, 0.8, 0.2])).toEqual({
    probability: 0.2,
    likeliest: '["a","a"]',
  });
});
