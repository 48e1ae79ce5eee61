import { describe, expect, it } from 'vitest';
import reference from '../../../../test/reference/ngram.json' with { type: 'json' };
import { fitNgram, predictNgram } from './ngram.ts';

const codePoints = (text: string) =>
  Int32Array.from(Array.from(text, (character) => character.codePointAt(0)!));

describe.each(reference.cases)('with $classCount classes', (example) => {
  const fit = () =>
    fitNgram(example.texts.map(codePoints), example.targets, example.classCount, reference.cs);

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
  const [model] = fitNgram(['', '', ''].map(codePoints), [0, 0, 1], 2, [1]);
  expect(predictNgram(model!, [codePoints('new')])).toEqual([[0.5, 0.5]]);
});

it('gives next to nothing to a class without items', () => {
  const [model] = fitNgram(['aa', 'bb'].map(codePoints), [0, 2], 3, [1]);
  const [a, absent, b] = predictNgram(model!, [codePoints('a')])[0]!;
  expect(a).toBeGreaterThan(b!);
  expect(absent).toBeLessThan(1e-3);
});
