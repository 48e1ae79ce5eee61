import type { LabelSpace } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { fitLinear, type LinearModel, predictLinear } from '../linear/linear-model.ts';
import { type Descent, solveFastText } from './descent.ts';
import { averages, type Dictionary, fitDictionary } from './dictionary.ts';

export type FastTextSettings = Descent & Pick<Dictionary, 'wordNgrams'>;

/** Supervised fastText (Joulin et al. 2017): a softmax over the mean vector of a text's words and word n-grams. */
export interface FastTextModel extends Dictionary, LinearModel {}

/** A text is its code points. Under binary relevance, each label or target learns vectors of its own. */
export function fitFastText(
  space: LabelSpace,
  texts: readonly Int32Array[],
  labels: readonly string[],
  settings: FastTextSettings,
  seed: number,
): FastTextModel {
  const dictionary = fitDictionary(texts, settings.wordNgrams);
  const features = averages(dictionary, texts);
  const [model] = fitLinear(space, labels, { width: features.width, count: 1 }, (problem) => [
    solveFastText(features, problem, settings, createRandom(seed, 'fasttext')),
  ]);
  return { ...dictionary, ...model! };
}

/** Each text's probability in each column of the model's space. */
export function predictFastText(model: FastTextModel, texts: readonly Int32Array[]): number[][] {
  return predictLinear(model, averages(model, texts));
}
