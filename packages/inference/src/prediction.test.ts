import { type Labelling, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { expect, test } from 'vitest';
import { createPresenter } from './prediction.ts';

const SETS: Labelling = { task: 'multilabel', targets: [] };
const TARGETS: Labelling = { task: 'multi-target', targets: ['Trump', 'Clinton'] };

test('names each probability after its class, whatever that is called', () => {
  const { present } = createPresenter(labelSpace(SINGLE_LABEL, 'relevance', ['a', '__proto__']));
  expect(JSON.stringify(present('7', 'a', [0.25, 0.75]))).toBe(
    '{"id":"7","label":"a","probabilities":{"__proto__":0.25,"a":0.75}}',
  );
});

test('gives a label set the same shape from binary relevance and from the powerset', () => {
  const seen = ['["a","b"]', '["a"]', '[]'];
  const expected = { id: '7', label: '["a"]', labels: ['a'], probabilities: { a: 0.75, b: 0.25 } };
  const relevance = createPresenter(labelSpace(SETS, 'relevance', seen));
  const powerset = createPresenter(labelSpace(SETS, 'powerset', seen));
  expect(relevance.present('7', '["a"]', [0.75, 0.25])).toEqual(expected);
  expect(powerset.present('7', '["a"]', [0.25, 0.5, 0.25])).toEqual(expected);
});

test("names a multi-target task's probabilities after target and class", () => {
  const seen = ['["against","favor"]', '["favor","against"]', '["favor","favor"]'];
  const { present } = createPresenter(labelSpace(TARGETS, 'powerset', seen));
  expect(present('7', seen[1]!, [0.125, 0.5, 0.375])).toEqual({
    id: '7',
    label: '["favor","against"]',
    labels: ['favor', 'against'],
    probabilities: {
      'Trump:against': 0.125,
      'Trump:favor': 0.875,
      'Clinton:against': 0.5,
      'Clinton:favor': 0.5,
    },
  });
});
