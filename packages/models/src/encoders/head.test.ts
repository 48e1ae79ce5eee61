import type { Labelling } from '@threadwise/contracts';
import { labelSpace, probabilities } from '@threadwise/labels';
import { expect, test } from 'vitest';
import { newHead, withBaseRates } from './head.ts';

const MULTILABEL: Labelling = { task: 'multilabel', targets: [] };
const TWO_TARGETS: Labelling = { task: 'multi-target', targets: ['x', 'y'] };
const LABELS = ['["a","b"]', '["a","b"]', '["a","b"]', '["a","c"]'];

test.each([
  ['labels', MULTILABEL, 'relevance', [0.9, 0.7, 0.3]],
  ['combinations', MULTILABEL, 'powerset', [0.7, 0.3]],
  ['targets', TWO_TARGETS, 'relevance', [1, 0.7, 0.3]],
] as const)('the output biases give the smoothed rates of %s', (_, labelling, reduction, rates) => {
  const space = labelSpace(labelling, reduction, LABELS);
  const { data } = withBaseRates(newHead(4, rates.length, 1), space, LABELS).get('head.2.bias')!;
  expect(probabilities(space, [...data])).toEqual(rates.map((rate) => expect.closeTo(rate, 6) as number));
});
