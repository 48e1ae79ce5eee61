import { sum } from '@threadwise/lists';
import type { Class, LabelIndex } from './label-index.ts';
import { hitsCell, ITEMS, JACCARD, predictedCell, type Tally, trueCell } from './tally.ts';

// Every score runs from 0 to 100, and what is undefined counts as 0.

const NO_STANCE = 'none';
const STANCES = ['favor', 'against'];

/**
 * The task's score of `whole`, or of a resample of it. A mean keeps the classes that it has in `whole`: otherwise a
 * resample that misses a rare class would reward the system that never predicts it.
 */
export function taskScorer(index: LabelIndex, whole: Tally): (tally: Tally) => number {
  const { task, targets } = index.labelling;
  if (task === 'multilabel') return (tally) => ratio(100 * tally[JACCARD]!, tally[ITEMS]!);
  const averaged = averagedClasses(index, whole);
  const means =
    task === 'single-label'
      ? [{ terms: averaged, divisor: averaged.length }]
      : targets.map((_, target) => targetMean(index.classes, averaged, target));
  return (tally) =>
    sum(means, ({ terms, divisor }) =>
      ratio(
        sum(terms, (c) => f1(tally, c)),
        divisor,
      ),
    ) / means.length;
}

/** As in scikit-learn: every label of a multilabel task, and otherwise the classes in truth or prediction. */
export function averagedClasses({ labelling, classes }: LabelIndex, tally: Tally): number[] {
  return [...classes.keys()].filter((c) => labelling.task === 'multilabel' || occurrences(tally, c) > 0);
}

/** "None" has no term. A stance is scored as (F1 favor + F1 against) / 2, even where one of them never occurs. */
function targetMean(classes: readonly Class[], averaged: readonly number[], target: number) {
  const name = (c: number) => classes[c]!.name.toLowerCase();
  const terms = averaged.filter((c) => classes[c]!.target === target && name(c) !== NO_STANCE);
  const isStance = terms.every((c) => STANCES.includes(name(c)));
  return { terms, divisor: Math.max(terms.length, isStance ? STANCES.length : 0) };
}

/** 2 TP / (2 TP + FP + FN) */
export function f1(tally: Tally, c: number): number {
  return ratio(200 * tally[hitsCell(c)]!, occurrences(tally, c));
}

export const precisionOf = (tally: Tally, c: number): number =>
  ratio(100 * tally[hitsCell(c)]!, tally[predictedCell(c)]!);
export const recallOf = (tally: Tally, c: number): number =>
  ratio(100 * tally[hitsCell(c)]!, tally[trueCell(c)]!);

function occurrences(tally: Tally, c: number): number {
  return tally[trueCell(c)]! + tally[predictedCell(c)]!;
}

export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
