import { countKnown, requiredOf, type Rules } from './columns.ts';

/** How far down a header may stand. */
export const HEADER_ROWS = 50;

/**
 * The candidate with the most known names, if any has one; of equals, the first. Once one names a required column,
 * only a fuller one can beat it, since a row of data may hold words such as "user" and "comment".
 */
export function chooseHeader<Candidate extends { names: string[] }>(
  candidates: Candidate[],
  columns: Rules,
): (Candidate & { known: number }) | undefined {
  let best: (Candidate & { known: number }) | undefined;
  for (const candidate of candidates) {
    const known = countKnown(candidate.names, columns);
    if (known <= (best?.known ?? 0)) continue;
    const isSettled = best !== undefined && countKnown(best.names, requiredOf(columns)) > 0;
    if (!isSettled || fullness(candidate.names) > fullness(best!.names)) best = { ...candidate, known };
  }
  return best;
}

/** The first cell counts though it is blank, as it is above the index that pandas writes. */
export function fullness(names: string[]): number {
  return new Set(names.map((name) => name.trim()).filter((name, at) => name !== '' || at === 0)).size;
}
