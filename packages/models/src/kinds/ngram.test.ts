import { SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it } from 'vitest';
import reference from '../../../../test/reference/ngram.json' with { type: 'json' };
import { ngram } from './ngram.ts';
import { fitAll, predictWith } from './testing.ts';

function fitTexts(texts: string[], targets: number[], cs: number[]) {
  const labels = targets.map(String);
  const space = labelSpace(SINGLE_LABEL, 'powerset', labels);
  return fitAll(
    ngram,
    { space, train: { rows: texts.map(codePoints), labels }, seed: 0 },
    cs.map((c) => ({ c })),
  );
}

describe.each(reference.cases)('with $classCount classes', (example) => {
  const fit = () => fitTexts(example.texts, example.targets, reference.cs);

  it("gives scikit-learn's probabilities for each C", async () => {
    const models = await fit();
    expect(models[0]!.idf).toHaveLength(example.features);
    const found = (
      await inTurn(models, (model) => predictWith(ngram, model, example.queries.map(codePoints)))
    ).flat(2);
    const errors = example.probabilities.flat(2).map((expected, i) => Math.abs(found[i]! - expected));
    expect(Math.max(...errors)).toBeLessThan(1e-3);
  });

  it('gives the same weights twice', async () => {
    expect(await fit()).toEqual(await fit());
  });
});

it('gives even odds when every training text is empty', async () => {
  const [model] = await fitTexts(['', '', ''], [0, 0, 1], [1]);
  expect(await predictWith(ngram, model!, [codePoints('new')])).toEqual([[0.5, 0.5]]);
});
