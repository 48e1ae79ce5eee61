import { fitLogistic, type LinearModel, predictLogistic } from './logistic-regression.ts';
import { BREAK, fitTfIdf, type TfIdf, transformTfIdf } from './tf-idf.ts';

/** Bounds the model's size and the optimiser's memory, some 25 copies of the weights. */
const MAX_FEATURES = 100_000;

/** Logistic regression on the TF-IDF of the character 1- to 4-grams of a text's words. */
export interface NgramModel extends TfIdf, LinearModel {}

/** One model for each C, in the order of `cs`. A sequence is a text's code points, a target its class's index. */
export function fitNgram(
  sequences: readonly Int32Array[],
  targets: ArrayLike<number>,
  classCount: number,
  cs: readonly number[],
): NgramModel[] {
  const texts = sequences.map(normalise);
  const tfIdf = fitTfIdf(texts, MAX_FEATURES);
  const models = fitLogistic(transformTfIdf(tfIdf, texts), targets, classCount, cs);
  return models.map((model) => ({ ...tfIdf, ...model }));
}

/** Each sequence's probability of each class. */
export function predictNgram(model: NgramModel, sequences: readonly Int32Array[]): number[][] {
  return predictLogistic(model, transformTfIdf(model, sequences.map(normalise)));
}

/** Words in lower case, each between spaces and apart from the next, as in scikit-learn's "char_wb" analyser. */
function normalise(codePoints: Int32Array): Int32Array {
  let text = '';
  for (const codePoint of codePoints) text += String.fromCodePoint(codePoint);
  const symbols: number[] = [];
  for (const word of text.toLowerCase().match(/\S+/g) ?? []) {
    for (const character of ` ${word} `) symbols.push(character.codePointAt(0)!);
    symbols.push(BREAK);
  }
  return new Int32Array(symbols);
}
