import { groupBy } from '@threadwise/lists';

/** How well probabilities put a class's items before the others, from 0 to 100. Null where that is undefined. */
export interface Ranking {
  averagePrecision: number | null;
  rocAuc: number | null;
}

/** As in scikit-learn: items with equal probabilities pass a threshold together, and precision is not interpolated. */
export function rankingOf(isOn: readonly boolean[], probabilities: readonly number[]): Ranking {
  const steps = [...groupBy(probabilities.keys(), (item) => probabilities[item]!)].sort(([a], [b]) => b - a);
  let [positives, negatives, precisions, pairs] = [0, 0, 0, 0];
  for (const [, items] of steps) {
    const on = items.filter((item) => isOn[item]).length;
    const off = items.length - on;
    // The pairs in which a positive stands before one of these negatives. A tie counts as half.
    pairs += off * (positives + on / 2);
    [positives, negatives] = [positives + on, negatives + off];
    precisions += (on * positives) / (positives + negatives);
  }
  return {
    averagePrecision: positives === 0 ? null : (100 * precisions) / positives,
    rocAuc: positives * negatives === 0 ? null : (100 * pairs) / (positives * negatives),
  };
}
