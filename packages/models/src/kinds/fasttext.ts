import { createRandom } from '@threadwise/random';
import * as z from 'zod';
import { type Descent, solveFastText } from '../fasttext/descent.ts';
import { averages, type Dictionary, fitDictionary } from '../fasttext/dictionary.ts';
import { fitLinear, type LinearModel, predictLinear } from '../linear/linear-model.ts';
import type { ModelKind } from '../model-kind.ts';
import { storedAs } from '../stored-arrays.ts';

export type FastTextSettings = Descent & Pick<Dictionary, 'wordNgrams'>;

/** Supervised fastText (Joulin et al. 2017): a softmax over the mean vector of a text's words and word n-grams. */
export interface FastTextModel extends Dictionary, LinearModel {}

/** Under binary relevance, each label or target learns vectors of its own. */
export const fasttext: ModelKind<Int32Array, FastTextSettings, FastTextModel> = {
  *fit({ space, train: { rows, labels }, seed }, points) {
    for (const settings of points) {
      const dictionary = fitDictionary(rows, settings.wordNgrams);
      const features = averages(dictionary, rows);
      const [model] = fitLinear(space, labels, { width: features.width, count: 1 }, (problem) => [
        solveFastText(features, problem, settings, createRandom(seed, 'fasttext')),
      ]);
      yield { model: { ...dictionary, ...model! } };
    }
  },
  predict: (model, texts) => predictLinear(model, averages(model, texts)),
  ...storedAs<FastTextModel>(
    'fasttext-model',
    { words: 'words', buckets: 'numbers', weights: 'numbers' },
    { wordNgrams: z.int().positive() },
  ),
};
