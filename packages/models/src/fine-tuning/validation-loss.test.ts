import { type Labelling, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace, tuneAndScore } from '@threadwise/labels';
import { expect, test } from 'vitest';
import { validationLoss } from './validation-loss.ts';

const examples = (...labels: string[]) => labels.map((label) => ({ tokens: Int32Array.of(0), label }));
const dataset = {
  train: examples('a', 'a', 'a', 'b'),
  validation: examples('a', 'b', 'c'),
};
const space = labelSpace(SINGLE_LABEL, 'powerset', ['a', 'b']);
const probabilities = [1, 1, 1].map(() => [0.8, 0.2]);
const logits = probabilities.map((row) => row.map(Math.log));
const SETTINGS = { sampling: 'full', batchSize: 32, alpha: 0, secondAlpha: null } as const;

test('the loss is weighted by class, and leaves out a class that training lacks', () => {
  const loss = validationLoss({ space, output: 'logits' }, dataset, logits, {
    ...SETTINGS,
    sampling: 'undersampled',
  });
  expect(loss).toBeCloseTo(-0.25 * Math.log(0.8) - 0.75 * Math.log(0.2), 12);
});

test('the loss is the mean of batch means, so a class weight counts only within its batch', () => {
  const settings = { ...SETTINGS, sampling: 'undersampled', batchSize: 1 } as const;
  const loss = validationLoss({ space, output: 'logits' }, dataset, logits, settings);
  expect(loss).toBeCloseTo(-0.5 * Math.log(0.8) - 0.5 * Math.log(0.2), 12);
});

test('a class that training lacks still counts in macro-F1', () => {
  expect(tuneAndScore(space, 'fixed', ['a', 'b', 'c'], probabilities).score).toBeCloseTo(50 / 3, 12);
});

test("the doubled softmax keeps an item's loss above 0.3832", () => {
  const certain = { ...dataset, validation: examples('a') };
  expect(validationLoss({ space, output: 'double-softmax' }, certain, [[1, -1]], SETTINGS)).toBeCloseTo(
    0.3832,
    4,
  );
});

test('the cross-label term is summed over a batch, and a combination that training lacks still has a loss', () => {
  const labelling: Labelling = { task: 'multilabel', targets: [] };
  const sets = {
    train: examples('["a","b"]', '["c","d"]'),
    validation: examples('["a","d"]', '["a","d"]'),
  };
  const head = {
    space: labelSpace(labelling, 'relevance', ['["a","b","c","d"]']),
    output: 'logits',
  } as const;
  const z = [0.9, 0.2, 0.6, 0.4].map((p) => Math.log(p / (1 - p)));
  const loss = validationLoss(head, sets, [z, z], { ...SETTINGS, sampling: 'class-weighted', alpha: 0.2 });
  expect(loss).toBeCloseTo(0.8680250863, 9);
});
