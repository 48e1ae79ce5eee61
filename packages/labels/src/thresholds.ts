import type { LabelSpace, TrainSettings } from '@threadwise/contracts';
import { argmax } from '@threadwise/lists';
import { decide } from './label-space.ts';
import { scoreOf, taskScore } from './task-score.ts';

/** 0.05, 0.1, ... 0.95, the nearest to 0.5 first. */
const CANDIDATES = Array.from({ length: 19 }, (_, i) => i + 1)
  .sort((a, b) => Math.abs(a - 10) - Math.abs(b - 10))
  .map((twentieths) => twentieths / 20);

/**
 * The space with the thresholds that give these held-out items the best JSS. "shared" finds one for all labels.
 * "per-label" starts from it and then moves each label's in turn, where that gains. Only sigmoids have thresholds.
 */
export function tuneThresholds(
  space: LabelSpace,
  how: TrainSettings['thresholds'],
  truth: readonly string[],
  probabilities: readonly number[][],
): LabelSpace {
  if (space.kind !== 'labels' || how === 'fixed') return space;
  const decisions = (thresholds: number[]) =>
    probabilities.map((row) => decide({ ...space, thresholds }, row));
  const best = (candidates: number[], predictedAt: (threshold: number) => string[]) =>
    candidates[argmax(candidates.map((at) => taskScore(space.labelling, truth, predictedAt(at))))]!;

  const shared = best(CANDIDATES, (at) => decisions(space.labels.map(() => at)));
  const thresholds = space.labels.map(() => shared);
  if (how === 'shared') return { ...space, thresholds };

  for (const moved of thresholds.keys()) {
    const [on, off] = [decisions(thresholds.with(moved, -1)), decisions(thresholds.with(moved, 1))];
    thresholds[moved] = best([shared, ...CANDIDATES], (at) =>
      probabilities.map((row, i) => (row[moved]! > at ? on : off)[i]!),
    );
  }
  return { ...space, thresholds };
}

/** The space with its thresholds tuned on held-out items, and their score under it. */
export function tuneAndScore(
  untuned: LabelSpace,
  how: TrainSettings['thresholds'],
  truth: readonly string[],
  probabilities: readonly number[][],
): { space: LabelSpace; score: number } {
  const space = tuneThresholds(untuned, how, truth, probabilities);
  return { space, score: scoreOf(space, truth, probabilities) };
}
