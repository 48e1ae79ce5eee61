import { MULTILABEL, REDUCTIONS } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it } from 'vitest';
import reference from '../../../../test/reference/linear.json' with { type: 'json' };
import type { LogisticSettings } from '../linear/logistic-regression.ts';
import { fitLogistic, predictLogistic } from '../linear/logistic.ts';
import { largestDifference } from '../linear/testing.ts';

const texts = reference.texts.map(codePoints);
const queries = reference.queries.map(codePoints);

describe.each(REDUCTIONS)('as %s', (reduction) => {
  const space = labelSpace(MULTILABEL, reduction, reference.labels);

  it("gives scikit-learn's probabilities over the paper's grid", () => {
    const models = fitLogistic(space, texts, reference.labels, reference.grid as LogisticSettings[]);
    reference.logistic[reduction].forEach((expected, point) => {
      const difference = largestDifference(predictLogistic(models[point]!, queries), expected);
      expect.soft(difference, JSON.stringify(reference.grid[point])).toBeLessThan(1e-3);
    });
  });
});

it('gives no weight to a feature that is constant in training', () => {
  const labels = ['[]', '["a"]', '["a"]'];
  const space = labelSpace(MULTILABEL, 'relevance', labels);
  const same = labels.map(() => codePoints('tram, bridges and taxes!'));
  const [model] = fitLogistic(space, same, labels, [{ penalty: 'l2', c: 10 }]);
  expect(predictLogistic(model!, [codePoints('tram tram')])[0]![0]).toBeCloseTo(0.5, 6);
});

it('counts 500 terms at most', () => {
  const many = Array.from({ length: 600 }, (_, i) => codePoints(`word${i}`));
  const labels = many.map(() => '[]');
  const [model] = fitLogistic(labelSpace(MULTILABEL, 'relevance', labels), many, labels, [
    { penalty: 'l2', c: 1 },
  ]);
  expect(model!.terms).toHaveLength(500);
});
