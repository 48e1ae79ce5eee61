import { decide, type Labelling, type LabelSpace } from '@threadwise/contracts';
import { indexLabels } from './label-index.ts';
import { taskScorer } from './scores.ts';
import { tallyOf } from './tally.ts';

/**
 * The score by which epochs, settings and systems are chosen, from 0 to 100: macro-F1, the Jaccard similarity
 * score (JSS), or target F1, which is the mean over the targets of the macro-F1 of every class but "none".
 */
export function taskScore(
  labelling: Labelling,
  truth: readonly string[],
  predicted: readonly string[],
): number {
  const index = indexLabels(labelling, truth.concat(predicted));
  const numbered = (labels: readonly string[]) => labels.map((label) => index.numberOf(label)!);
  const tally = tallyOf(index, numbered(truth), numbered(predicted));
  return taskScorer(index, tally)(tally);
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
