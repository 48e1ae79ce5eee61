import type { Labelling } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';

export interface Candidate {
  thread: string;
  /** The label that the model chooses. */
  label: string;
  /** Calibrated, for each class. */
  probabilities: readonly number[];
}

/** From 0, where the model cannot tell two answers apart, to 1. Of label sets and targets, it is the least sure column's. */
export function marginOf({ task }: Labelling, probabilities: readonly number[]): number {
  if (task !== 'single-label') return Math.min(...probabilities.map((p) => Math.abs(2 * p - 1)));
  const [first, second = 0] = probabilities.toSorted((a, b) => b - a);
  return first! - second;
}

/**
 * The places of the candidates to label next. The predicted labels take turns, the rarest first, and each gives its
 * least sure candidate. No thread gives more than its share until the others have run out.
 */
export function chooseToLabel(
  labelling: Labelling,
  candidates: readonly Candidate[],
  count: number,
): number[] {
  const margins = candidates.map(({ probabilities }) => marginOf(labelling, probabilities));
  const unsure = [...candidates.keys()].sort((a, b) => margins[a]! - margins[b]!);
  const queues = [...groupBy(unsure, (place) => candidates[place]!.label).values()].sort(
    (a, b) => a.length - b.length,
  );
  const inTurns = queues
    .flatMap((queue) => queue.map((place, turn) => ({ place, turn })))
    .sort((a, b) => a.turn - b.turn);

  const share = Math.ceil(count / new Set(candidates.map(({ thread }) => thread)).size);
  const taken = new Map<string, number>();
  const inRounds = inTurns.map(({ place }) => {
    const { thread } = candidates[place]!;
    const before = taken.get(thread) ?? 0;
    taken.set(thread, before + 1);
    return { place, round: Math.floor(before / share) };
  });
  return inRounds
    .sort((a, b) => a.round - b.round)
    .slice(0, count)
    .map(({ place }) => place);
}
