import { countKnown, requiredOf, type Rules } from './columns.ts';

/** How far down a header may stand. */
export const HEADER_ROWS = 50;

/**
 * The candidate with the most known names, if any has one; of equals, the first. Once one names a required column,
 * only a fuller one can beat it, since a row of data may hold words such as "user" and "comment". For the same
 * reason, one known name among others is not enough below a row that is as full.
 */
export function chooseHeader<Candidate extends { names: string[]; row: number }>(
  candidates: Candidate[],
  columns: Rules,
): (Candidate & { known: number }) | undefined {
  let best: (Candidate & { known: number }) | undefined;
  for (const candidate of candidates) {
    const known = countKnown(candidate.names, columns);
    if (known <= (best?.known ?? 0)) continue;
    const filled = fullness(candidate.names);
    const isBelowItsLike = candidates.some(
      ({ row, names }) => row < candidate.row && fullness(names) >= filled,
    );
    if (known === 1 && filled > 1 && isBelowItsLike) continue;
    const isSettled = best !== undefined && countKnown(best.names, requiredOf(columns)) > 0;
    if (!isSettled || filled > fullness(best!.names)) best = { ...candidate, known };
  }
  return best;
}

/** The first cell counts though it is blank, as it is above the index that pandas writes. */
export function fullness(names: string[]): number {
  return names.filter((name, at) => name.trim() !== '' || at === 0).length;
}
