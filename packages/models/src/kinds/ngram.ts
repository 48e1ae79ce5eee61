import { fitLinear, type LinearModel, predictLinear } from '../linear/linear-model.ts';
import { solveLogistic } from '../linear/logistic-regression.ts';
import { lowerCaseText } from '../linear/text.ts';
import type { ModelKind } from '../model-kind.ts';
import { BREAK, fitTfIdf, type TfIdf, transformTfIdf } from '../ngram/tf-idf.ts';
import { storedAs } from '../stored-arrays.ts';

/** Bounds the model's size and the optimiser's memory, some 25 copies of the weights. */
const MAX_FEATURES = 100_000;

/** Logistic regression on the TF-IDF of the character 1- to 4-grams of a text's words. */
export interface NgramModel extends TfIdf, LinearModel {}

export const ngram: ModelKind<Int32Array, { c: number }, NgramModel> = {
  fit({ space, train }, points) {
    const texts = train.rows.map(normalise);
    const tfIdf = fitTfIdf(texts, MAX_FEATURES);
    const features = transformTfIdf(tfIdf, texts);
    const grid = points.map(({ c }) => ({ penalty: 'l2' as const, c }));
    const models = fitLinear(space, train.labels, { width: features.width, count: grid.length }, (problem) =>
      solveLogistic(features, problem, grid),
    );
    return models.map((model) => ({ model: { ...tfIdf, ...model } }));
  },
  predict: (model, rows) => predictLinear(model, transformTfIdf(model, rows.map(normalise))),
  ...storedAs<NgramModel>('ngram-model', { ngrams: 'numbers', idf: 'numbers', weights: 'numbers' }),
};

/** Words in lower case, each between spaces and apart from the next, as in scikit-learn's "char_wb" analyser. */
function normalise(codePoints: Int32Array): Int32Array {
  const symbols: number[] = [];
  for (const word of lowerCaseText(codePoints).match(/\S+/g) ?? []) {
    for (const character of ` ${word} `) symbols.push(character.codePointAt(0)!);
    symbols.push(BREAK);
  }
  return new Int32Array(symbols);
}
