import { expect, test } from 'vitest';
import { type Dataset, validationScore } from './dataset.ts';
import { validationLoss } from './validation.ts';

const examples = (...targets: number[]) => targets.map((target) => ({ tokens: Int32Array.of(0), target }));
const dataset: Dataset = { classes: ['a', 'b'], train: examples(0, 0, 0, 1), validation: examples(0, 1, 2) };
const logits = [1, 1, 1].map(() => [Math.log(0.8), Math.log(0.2)]);

test('the loss is weighted by class, and leaves out a class that training lacks', () => {
  const loss = validationLoss(dataset, logits, { sampling: 'undersampled', batchSize: 32, output: 'logits' });
  expect(loss).toBeCloseTo(-0.25 * Math.log(0.8) - 0.75 * Math.log(0.2), 12);
});

test('a class that training lacks still counts in macro-F1', () => {
  expect(validationScore(dataset, logits)).toBeCloseTo(50 / 3, 12);
});

test("the doubled softmax keeps an item's loss above 0.3832", () => {
  const certain = { ...dataset, validation: examples(0) };
  const loss = validationLoss(certain, [[1, -1]], {
    sampling: 'half',
    batchSize: 32,
    output: 'double-softmax',
  });
  expect(loss).toBeCloseTo(0.3832, 4);
});
