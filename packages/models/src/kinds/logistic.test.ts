import { MULTILABEL, REDUCTIONS } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it } from 'vitest';
import reference from '../../../../test/reference/linear.json' with { type: 'json' };
import type { LogisticSettings } from '../linear/logistic-regression.ts';
import { fitAll, predictWith } from './testing.ts';
import { logistic } from './logistic.ts';
import { largestDifference } from '../linear/testing.ts';

const texts = reference.texts.map(codePoints);
const queries = reference.queries.map(codePoints);

describe.each(REDUCTIONS)('as %s', (reduction) => {
  const space = labelSpace(MULTILABEL, reduction, reference.labels);

  it("gives scikit-learn's probabilities over the paper's grid", async () => {
    const models = await fitAll(
      logistic,
      { space, train: { rows: texts, labels: reference.labels }, seed: 0 },
      reference.grid as LogisticSettings[],
    );
    for (const [point, expected] of reference.logistic[reduction].entries()) {
      const difference = largestDifference(await predictWith(logistic, models[point]!, queries), expected);
      expect.soft(difference, JSON.stringify(reference.grid[point])).toBeLessThan(1e-3);
    }
  });
});

it('gives no weight to a feature that is constant in training', async () => {
  const labels = ['[]', '["a"]', '["a"]'];
  const space = labelSpace(MULTILABEL, 'relevance', labels);
  const same = labels.map(() => codePoints('tram, bridges and taxes!'));
  const [model] = await fitAll(logistic, { space, train: { rows: same, labels }, seed: 0 }, [
    { penalty: 'l2', c: 10 },
  ]);
  expect((await predictWith(logistic, model!, [codePoints('tram tram')]))[0]![0]).toBeCloseTo(0.5, 6);
});

it('counts 500 terms at most', async () => {
  const many = Array.from({ length: 600 }, (_, i) => codePoints(`word${i}`));
  const labels = many.map(() => '[]');
  const space = labelSpace(MULTILABEL, 'relevance', labels);
  const [model] = await fitAll(logistic, { space, train: { rows: many, labels }, seed: 0 }, [
    { penalty: 'l2', c: 1 },
  ]);
  expect(model!.terms).toHaveLength(500);
});
