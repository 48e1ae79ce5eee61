import { type Labelling, MULTILABEL, SINGLE_LABEL } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { bestConstantScore } from './best-constant.ts';
import { dialogues, testSetOf } from './experiment.fixture.ts';

function bestFor(labelling: Labelling, truth: unknown[]): number {
  const labels = truth.map((label) => (typeof label === 'string' ? label : JSON.stringify(label)));
  return bestConstantScore(
    testSetOf(dialogues(labels.length, 1), undefined, [...labels.keys()], labels, labelling),
  );
}

test('a single label: the commonest on test', () => {
  // F1 of b is 2 · 3 / (3 + 4), and that of a is 0.
  expect(bestFor(SINGLE_LABEL, ['a', 'b', 'b', 'b'])).toBeCloseTo(300 / 7);
});

test('label sets: the best set may be one that no item has, or the empty one', () => {
  // {a, b, c} shares two of three labels with each. Any of their own sets scores 5 / 9.
  expect(
    bestFor(MULTILABEL, [
      ['a', 'b'],
      ['b', 'c'],
      ['a', 'c'],
    ]),
  ).toBeCloseTo(200 / 3);
  expect(bestFor(MULTILABEL, [[], [], [], ['a']])).toBeCloseTo(75);
});

test('targets: each has its own best class, which is never "none"', () => {
  const truth = [
    ['none', 'favor'],
    ['none', 'favor'],
    ['none', 'favor'],
    ['against', 'against'],
  ];
  // F1 is 2 / 5 for the first target's "against" and 6 / 7 for the second's "favor", each one of two terms.
  expect(bestFor({ task: 'multi-target', targets: ['x', 'y'] }, truth)).toBeCloseTo(
    (100 * (2 / 5 + 6 / 7)) / 4,
  );
});
