import { MULTILABEL, REDUCTIONS, SINGLE_LABEL, UserError } from '@threadwise/contracts';
import { decide, labelSpace } from '@threadwise/labels';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it } from 'vitest';
import reference from '../../../../test/reference/linear.json' with { type: 'json' };
import { fitFastText, predictFastText } from '../fasttext/fasttext.ts';
import { largestDifference } from '../linear/testing.ts';
import type { FastTextSettings } from './fasttext.ts';

const SETTINGS = { dimension: 100, wordNgrams: 2, epochs: 100, learningRate: 0.1 };

describe.each(reference.fastText)('with $wordNgrams-grams', ({ wordNgrams, ...expected }) => {
  it.each(REDUCTIONS)("gives the fasttext program's probabilities as %s", (reduction) => {
    const space = labelSpace(MULTILABEL, reduction, reference.labels);
    const texts = reference.texts.map(codePoints);
    // The order of the texts alone moves a probability by 0.04, so both sides are means over seeds.
    const runs = [0, 1, 2, 3].map((seed) => {
      const model = fitFastText(space, texts, reference.labels, { ...SETTINGS, wordNgrams }, seed);
      return predictFastText(model, reference.queries.map(codePoints));
    });
    const found = runs[0]!.map((row, i) =>
      row.map((_, k) => runs.reduce((sum, run) => sum + run[i]![k]!, 0) / runs.length),
    );
    expect(largestDifference(found, expected[reduction])).toBeLessThan(0.05);
  });
});

describe('on texts that differ only in the order of their words', () => {
  const texts = ['dog bites man', 'man bites dog'].map(codePoints);
  const labels = ['dull', 'news'];
  const space = labelSpace(SINGLE_LABEL, 'powerset', labels);
  const fit = (settings: Partial<FastTextSettings>, seed = 0) =>
    fitFastText(space, texts, labels, { ...SETTINGS, epochs: 1000, ...settings }, seed);

  it('needs bigrams to tell them apart', () => {
    const [unigrams, bigrams] = [1, 2].map((wordNgrams) => predictFastText(fit({ wordNgrams }), texts));
    expect(unigrams![0]![0]).toBeCloseTo(unigrams![1]![0]!, 6);
    expect(bigrams!.map((row) => decide(space, row))).toEqual(labels);
  });

  it('holds only the buckets in use', () => {
    expect([1, 2, 3].map((wordNgrams) => fit({ wordNgrams }).buckets.length)).toEqual([0, 6, 10]);
  });

  it('repeats for one seed, and differs for another', () => {
    expect(fit({}, 1)).toEqual(fit({}, 1));
    expect(fit({}, 1).weights).not.toEqual(fit({}, 2).weights);
  });

  it('refuses a learning rate at which it diverges', () => {
    expect(() => fit({ learningRate: 1e6 })).toThrow(UserError);
  });
});
