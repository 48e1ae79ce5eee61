import { fitLogistic, type LinearModel, predictLogistic } from './logistic-regression.ts';
import { fitTfIdf, type TfIdf, transformTfIdf } from './tf-idf.ts';

/** Bounds the model's size and the optimiser's memory, some 25 copies of the weights. */
const MAX_FEATURES = 100_000;

/** Logistic regression on the TF-IDF of a text's character 1- to 4-grams. */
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

/** Lower case, and one space for a run of white space, as in scikit-learn's character analyser. */
function normalise(codePoints: Int32Array): Int32Array {
  let text = '';
  for (const codePoint of codePoints) text += String.fromCodePoint(codePoint);
  const plain = text.toLowerCase().replace(/\s\s+/g, ' ');
  return new Int32Array(Array.from(plain, (character) => character.codePointAt(0)!));
}
