import type { Labelling, LabelSpace } from '@threadwise/contracts';
import { taskScorer } from './f1.ts';
import { indexLabels, type LabelIndex } from './label-index.ts';
import { decide } from './label-space.ts';
import { type Tally, tallyOf } from './tally.ts';

/**
 * The score by which epochs, settings and systems are chosen, from 0 to 100: macro-F1, the Jaccard similarity
 * score (JSS), or target F1, which is the mean over the targets of the macro-F1 of every class but "none".
 */
export function taskScore(
  labelling: Labelling,
  truth: readonly string[],
  predicted: readonly string[],
): number {
  const { index, tally } = tallyLabels(labelling, truth, predicted);
  return taskScorer(index, tally)(tally);
}

/** Counts predictions against the truth, over the classes that either holds. */
export function tallyLabels(
  labelling: Labelling,
  truth: readonly string[],
  predicted: readonly string[],
): { index: LabelIndex; tally: Tally } {
  const index = indexLabels(labelling, truth.concat(predicted));
  const numbered = (labels: readonly string[]) => labels.map((label) => index.numberOf(label)!);
  return { index, tally: tallyOf(index, numbered(truth), numbered(predicted)) };
}

/** The task's score of a model's decisions, from its probabilities. */
export function scoreOf(
  space: LabelSpace,
  truth: readonly string[],
  probabilities: readonly number[][],
): number {
  const predicted = probabilities.map((row) => decide(space, row));
  return taskScore(space.labelling, truth, predicted);
}

/** Whether a test score is no better than one answer for all items. Equal scores can differ by rounding. */
export function learntNothing(score: number, bestConstantScore: number | null): boolean {
  return bestConstantScore !== null && score <= bestConstantScore + 1e-9;
}
