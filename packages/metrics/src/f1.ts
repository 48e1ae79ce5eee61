export interface F1Scores {
  byClass: number[];
  /** The mean over the classes that occur in truth or prediction, as scikit-learn's default. */
  macro: number;
  /** The mean weighted by each class's true items. */
  weighted: number;
}

/** Counts of items, as [true class][predicted class]. */
export function confusionMatrix(
  truth: ArrayLike<number>,
  predicted: ArrayLike<number>,
  classCount: number,
): number[][] {
  if (truth.length !== predicted.length) {
    throw new RangeError(`Expected ${truth.length} predictions, but got ${predicted.length}.`);
  }
  const confusion = Array.from({ length: classCount }, () => new Array<number>(classCount).fill(0));
  for (let i = 0; i < truth.length; i++) {
    const row = confusion[truth[i]!];
    if (row?.[predicted[i]!] === undefined) {
      throw new RangeError(
        `Expected classes 0 to ${classCount - 1}, but item ${i} has ${truth[i]!} and ${predicted[i]!}.`,
      );
    }
    row[predicted[i]!]!++;
  }
  return confusion;
}

/** One class's F1, 0 to 100. `occurrences` is its true items plus its predicted items: 2 TP + FP + FN. */
export function f1(truePositives: number, occurrences: number): number {
  return occurrences === 0 ? 0 : (200 * truePositives) / occurrences;
}

/** On a scale of 0 to 100. A score of no items is 0. */
export function f1Scores(confusion: readonly (readonly number[])[]): F1Scores {
  const support = confusion.map(sum);
  const occurrences = support.map((items, c) => items + sum(confusion.map((row) => row[c]!)));
  const byClass = occurrences.map((total, c) => f1(confusion[c]![c]!, total));
  return {
    byClass,
    macro: sum(byClass) / Math.max(1, occurrences.filter((total) => total > 0).length),
    weighted: sum(byClass.map((score, c) => score * support[c]!)) / Math.max(1, sum(support)),
  };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
