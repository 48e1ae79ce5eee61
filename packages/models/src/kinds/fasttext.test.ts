import { MULTILABEL, REDUCTIONS, SINGLE_LABEL, UserError } from '@threadwise/contracts';
import { decide, labelSpace } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { codePoints } from '@threadwise/tables';
import { describe, expect, it } from 'vitest';
import reference from '../../../../test/reference/linear.json' with { type: 'json' };
import { largestDifference } from '../linear/testing.ts';
import { fasttext, type FastTextSettings } from './fasttext.ts';
import { fitAll, predictWith } from './testing.ts';

const SETTINGS = { dimension: 100, wordNgrams: 2, epochs: 100, learningRate: 0.1 };

describe.each(reference.fastText)('with $wordNgrams-grams', ({ wordNgrams, ...expected }) => {
  it.each(REDUCTIONS)("gives the fasttext program's probabilities as %s", async (reduction) => {
    const space = labelSpace(MULTILABEL, reduction, reference.labels);
    const texts = reference.texts.map(codePoints);
    // The order of the texts alone moves a probability by 0.04, so both sides are means over seeds.
    const runs = await inTurn([0, 1, 2, 3], async (seed) => {
      const lesson = { space, train: { rows: texts, labels: reference.labels }, seed };
      const [model] = await fitAll(fasttext, lesson, [{ ...SETTINGS, wordNgrams }]);
      return predictWith(fasttext, model!, reference.queries.map(codePoints));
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
  const fit = async (settings: Partial<FastTextSettings>, seed = 0) =>
    (
      await fitAll(fasttext, { space, train: { rows: texts, labels }, seed }, [
        { ...SETTINGS, epochs: 1000, ...settings },
      ])
    )[0]!;

  it('needs bigrams to tell them apart', async () => {
    const [unigrams, bigrams] = await inTurn([1, 2], async (wordNgrams) =>
      predictWith(fasttext, await fit({ wordNgrams }), texts),
    );
    expect(unigrams![0]![0]).toBeCloseTo(unigrams![1]![0]!, 6);
    expect(bigrams!.map((row) => decide(space, row))).toEqual(labels);
  });

  it('holds only the buckets in use', async () => {
    const models = await inTurn([1, 2, 3], (wordNgrams) => fit({ wordNgrams }));
    expect(models.map(({ buckets }) => buckets.length)).toEqual([0, 6, 10]);
  });

  it('repeats for one seed, and differs for another', async () => {
    expect(await fit({}, 1)).toEqual(await fit({}, 1));
    expect((await fit({}, 1)).weights).not.toEqual((await fit({}, 2)).weights);
  });

  it('refuses a learning rate at which it diverges', async () => {
    await expect(fit({ learningRate: 1e6 })).rejects.toThrow(UserError);
  });
});
