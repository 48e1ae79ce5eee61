import type { LabelSpace } from '@threadwise/contracts';
import { fitLinear, type LinearModel, predictLinear } from '../linear/linear-model.ts';
import { solveLogistic } from '../linear/logistic-regression.ts';
import { lowerCaseText } from '../linear/text.ts';
import { BREAK, fitTfIdf, type TfIdf, transformTfIdf } from './tf-idf.ts';

/** Bounds the model's size and the optimiser's memory, some 25 copies of the weights. */
const MAX_FEATURES = 100_000;

/** Logistic regression on the TF-IDF of the character 1- to 4-grams of a text's words. */
export interface NgramModel extends TfIdf, LinearModel {}

/** One model for each C, in the order of `cs`. A sequence is a text's code points. */
export function fitNgram(
  space: LabelSpace,
  sequences: readonly Int32Array[],
  labels: readonly string[],
  cs: readonly number[],
): NgramModel[] {
  const texts = sequences.map(normalise);
  const tfIdf = fitTfIdf(texts, MAX_FEATURES);
  const features = transformTfIdf(tfIdf, texts);
  const grid = cs.map((c) => ({ penalty: 'l2' as const, c }));
  const models = fitLinear(space, labels, { width: features.width, count: grid.length }, (problem) =>
    solveLogistic(features, problem, grid),
  );
  return models.map((model) => ({ ...tfIdf, ...model }));
}

/** Each sequence's probability in each column of the model's space. */
export function predictNgram(model: NgramModel, sequences: readonly Int32Array[]): number[][] {
  return predictLinear(model, transformTfIdf(model, sequences.map(normalise)));
}

/** Words in lower case, each between spaces and apart from the next, as in scikit-learn's "char_wb" analyser. */
function normalise(codePoints: Int32Array): Int32Array {
  const symbols: number[] = [];
  for (const word of lowerCaseText(codePoints).match(/\S+/g) ?? []) {
    for (const character of ` ${word} `) symbols.push(character.codePointAt(0)!);
    symbols.push(BREAK);
  }
  return new Int32Array(symbols);
}
