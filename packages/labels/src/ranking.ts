/** How well probabilities put a class's items before the others. Scores are from 0 to 100. */
import { groupBy } from '@threadwise/lists';
import { ratio } from './f1.ts';

/** What is flagged at a threshold. */
export interface Cut {
  /** The least probability among the flagged. */
  least: number;
  hits: number;
  flagged: number;
  precision: number;
  recall: number;
}

/** One for each distinct probability, from the highest. Items with equal ones pass a threshold together. */
export function cutsOf(isOn: readonly boolean[], probabilities: readonly number[]): Cut[] {
  const positives = isOn.filter(Boolean).length;
  let [hits, flagged] = [0, 0];
  return [...groupBy(probabilities.keys(), (item) => probabilities[item]!)]
    .sort(([a], [b]) => b - a)
    .map(([least, items]) => {
      [hits, flagged] = [hits + items.filter((item) => isOn[item]).length, flagged + items.length];
      return {
        least,
        hits,
        flagged,
        precision: (100 * hits) / flagged,
        recall: ratio(100 * hits, positives),
      };
    });
}

/** Null where a score is undefined. */
export interface Ranking {
  averagePrecision: number | null;
  rocAuc: number | null;
}

/** As in scikit-learn: precision is not interpolated, and a tie counts as half. */
export function rankingOf(cuts: readonly Cut[]): Ranking {
  const { hits: positives, flagged: all } = cuts.at(-1)!;
  let [precisions, pairs, before] = [0, 0, { hits: 0, flagged: 0 }];
  for (const cut of cuts) {
    const on = cut.hits - before.hits;
    precisions += on * cut.precision;
    pairs += (cut.flagged - before.flagged - on) * (before.hits + on / 2);
    before = cut;
  }
  return {
    averagePrecision: positives === 0 ? null : precisions / positives,
    rocAuc: positives === 0 || positives === all ? null : (100 * pairs) / (positives * (all - positives)),
  };
}
