import { type Labelling, labelParts } from '@threadwise/contracts';
import { confusionMatrix, f1Scores } from './f1.ts';

/** The class that the two-target score leaves out of its mean. */
const NO_STANCE = 'none';

/** |Y ∩ Ŷ| / |Y ∪ Ŷ| of one item, from 0 to 1. Two empty sets agree. */
export function jaccard(truth: readonly string[], predicted: readonly string[]): number {
  const shared = truth.filter((label) => predicted.includes(label)).length;
  const either = truth.length + predicted.length - shared;
  return either === 0 ? 1 : shared / either;
}

/**
 * The score by which epochs, settings and systems are chosen, from 0 to 100: macro-F1, the Jaccard similarity
 * score (JSS), or the mean over the targets of the macro-F1 of every class but "none".
 */
export function taskScore(
  labelling: Labelling,
  truth: readonly string[],
  predicted: readonly string[],
): number {
  if (labelling.task === 'single-label') return macroF1(truth, predicted, () => true);
  const [trueParts, predictedParts] = [truth, predicted].map((labels) =>
    labels.map((label) => labelParts(labelling, label)),
  ) as [string[][], string[][]];
  if (labelling.task === 'multilabel') {
    return mean(trueParts.map((parts, i) => 100 * jaccard(parts, predictedParts[i]!)));
  }
  return mean(
    labelling.targets.map((_, target) =>
      macroF1(
        trueParts.map((parts) => parts[target]!),
        predictedParts.map((parts) => parts[target]!),
        (name) => name.toLowerCase() !== NO_STANCE,
      ),
    ),
  );
}

function macroF1(truth: readonly string[], predicted: readonly string[], counts: (name: string) => boolean) {
  const classes = [...new Set([...truth, ...predicted])].sort();
  const places = new Map(classes.map((name, i) => [name, i]));
  const numbered = (labels: readonly string[]) => labels.map((label) => places.get(label)!);
  const { byClass } = f1Scores(confusionMatrix(numbered(truth), numbered(predicted), classes.length));
  return mean(byClass.filter((_, i) => counts(classes[i]!)));
}

function mean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0) / Math.max(1, values.length);
}
