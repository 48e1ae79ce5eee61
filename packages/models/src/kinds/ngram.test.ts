import { SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it } from 'vitest';
import reference from '../../../../test/reference/ngram.json' with { type: 'json' };
import { fitNgram, predictNgram } from '../ngram/ngram.ts';

function fitTexts(texts: string[], targets: number[], cs: number[]) {
  const labels = targets.map(String);
  return fitNgram(labelSpace(SINGLE_LABEL, 'powerset', labels), texts.map(codePoints), labels, cs);
}

describe.each(reference.cases)('with $classCount classes', (example) => {
  const fit = () => fitTexts(example.texts, example.targets, reference.cs);

  it("gives scikit-learn's probabilities for each C", () => {
    const models = fit();
    expect(models[0]!.idf).toHaveLength(example.features);
    const found = models.map((model) => predictNgram(model, example.queries.map(codePoints))).flat(2);
    const errors = example.probabilities.flat(2).map((expected, i) => Math.abs(found[i]! - expected));
    expect(Math.max(...errors)).toBeLessThan(1e-3);
  });

  it('gives the same weights twice', () => {
    expect(fit()).toEqual(fit());
  });
});

it('gives even odds when every training text is empty', () => {
  const [model] = fitTexts(['', '', ''], [0, 0, 1], [1]);
  expect(predictNgram(model!, [codePoints('new')])).toEqual([[0.5, 0.5]]);
});
