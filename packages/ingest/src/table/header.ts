import { countKnown, requiredOf, type Rules } from './columns.ts';

/** How far down a header may stand. */
export const HEADER_ROWS = 50;

/**
 * The candidate with the most known names; of equals, the first. Once one names a required column, only a wider
 * one can beat it, since a row of data may hold words such as "user" and "comment". With no known name in sight,
 * the widest is the one to complain about.
 */
export function chooseHeader<Candidate extends { names: string[] }>(
  candidates: Candidate[],
  columns: Rules,
): (Candidate & { known: number }) | undefined {
  let best: (Candidate & { known: number }) | undefined;
  for (const candidate of candidates) {
    const known = countKnown(candidate.names, columns);
    const isWider = !best || widthOf(candidate.names) > widthOf(best.names);
    const isSettled = best && countKnown(best.names, requiredOf(columns)) > 0;
    if (!best || (known > best.known ? isWider || !isSettled : best.known === 0 && isWider))
      best = { ...candidate, known };
  }
  return best;
}

function widthOf(names: string[]): number {
  return names.findLastIndex((name) => name.trim() !== '') + 1;
}
