import { sum } from '@threadwise/lists';
import { averagedClasses, f1, precisionOf, ratio, recallOf } from '../f1.ts';
import type { LabelIndex } from '../label-index.ts';
import { EXACT, ITEMS, type Tally, trueCell } from '../tally.ts';

/** From 0 to 100. What is undefined counts as 0. */
type Score = (index: LabelIndex, tally: Tally) => number;

const macro =
  (of: (tally: Tally, c: number) => number): Score =>
  (index, tally) => {
    const classes = averagedClasses(index, tally);
    return ratio(
      sum(classes, (c) => of(tally, c)),
      classes.length,
    );
  };

/** The percent of items whose whole label is right: for a single-label task, accuracy. */
export const exactMatch: Score = (_, tally) => ratio(100 * tally[EXACT]!, tally[ITEMS]!);

export const macroF1 = macro(f1);
export const macroPrecision = macro(precisionOf);
export const macroRecall = macro(recallOf);

/** The mean F1 weighted by each class's true items. */
export const weightedF1: Score = (index, tally) => {
  const classes = averagedClasses(index, tally);
  const support = (c: number) => tally[trueCell(c)]!;
  return ratio(
    sum(classes, (c) => f1(tally, c) * support(c)),
    sum(classes, support),
  );
};
