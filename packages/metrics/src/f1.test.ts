import { expect, test } from 'vitest';
import reference from '../../../test/reference/f1.json' with { type: 'json' };
import { confusionMatrix, f1Scores } from './f1.ts';

test.each(reference.cases)('agrees with scikit-learn on $name', (expected) => {
  const confusion = confusionMatrix(expected.truth, expected.predicted, expected.classCount);
  const { byClass, macro, weighted } = f1Scores(confusion);
  expect(confusion).toEqual(expected.confusion);
  expect(byClass).toEqual(expected.byClass.map((score) => expect.closeTo(score, 10) as number));
  expect(macro).toBeCloseTo(expected.macro, 10);
  expect(weighted).toBeCloseTo(expected.weighted, 10);
});

test('no items score 0, not NaN', () => {
  expect(f1Scores(confusionMatrix([], [], 2))).toEqual({ byClass: [0, 0], macro: 0, weighted: 0 });
});

test('a missing prediction or a class out of range is refused', () => {
  expect(() => confusionMatrix([0, 1], [0], 2)).toThrow('Expected 2 predictions, but got 1');
  expect(() => confusionMatrix([0, -1], [0, 0], 2)).toThrow('item 1 has -1 and 0');
  expect(() => confusionMatrix([0], [2], 2)).toThrow('item 0 has 0 and 2');
});
