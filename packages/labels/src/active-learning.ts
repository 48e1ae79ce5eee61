import type { LabelSpace } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import { shownSpace } from './column-names.ts';
import { softmaxColumns } from './probabilities.ts';

export interface Candidate {
  thread: string;
  /** The label that the model chooses. */
  label: string;
  margin: number;
}

/** From the shown columns: 0 where the model cannot tell two answers apart, up to 1. The least sure label or target counts. */
export function marginOf(space: LabelSpace, probabilities: readonly number[]): number {
  const shown = shownSpace(space);
  const choices =
    shown.kind === 'labels'
      ? probabilities.map((p) => [p, 1 - p])
      : softmaxColumns(shown).map((columns) => columns.map((column) => probabilities[column]!));
  return Math.min(...choices.map((own) => own.sort((a, b) => b - a)[0]! - (own[1] ?? 0)));
}

/**
 * The places of the candidates to label next. The predicted labels take turns, the rarest first, and each gives its
 * least sure candidate. No thread gives more than its share until the others have run out.
 */
export function chooseToLabel(candidates: readonly Candidate[], count: number): number[] {
  const unsure = [...candidates.keys()].sort((a, b) => candidates[a]!.margin - candidates[b]!.margin);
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
