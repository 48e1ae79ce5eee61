import { countKnown, requiredOf, type Rules } from './columns.ts';

/** How far down a header may stand. */
export const HEADER_ROWS = 50;

/** A row near the top, read as names. Delimited text gives one for each delimiter. */
interface Candidate {
  names: string[];
  row: number;
}

/** What speaks against a row that was taken for the header. */
export interface Doubts {
  /** How many rows above it are as full, and so could be data. */
  rowsAbove: number;
  /** Another row that could as well be the header, counted from it. */
  rival?: number;
}

/**
 * The candidate with the most known names, if any has one; of equals, the first. Once one names a required column,
 * only a fuller one can beat it, since a row of data may hold words such as "user" and "comment". For the same
 * reason, one known name among others is not enough below a row that is as full.
 */
export function chooseHeader<Row extends Candidate>(
  candidates: Row[],
  columns: Rules,
): (Row & { known: number; doubts: Doubts }) | undefined {
  let best: (Row & { known: number }) | undefined;
  for (const candidate of candidates) {
    const known = countKnown(candidate.names, columns);
    if (known <= (best?.known ?? 0)) continue;
    const filled = fullness(candidate.names);
    if (known === 1 && filled > 1 && rowsLike(candidate, candidates).above > 0) continue;
    const isSettled = best !== undefined && namesRequired(best, columns);
    if (!isSettled || filled > fullness(best!.names)) best = { ...candidate, known };
  }
  return best && { ...best, doubts: doubtsAbout(best, candidates, columns) };
}

function doubtsAbout(header: Candidate & { known: number }, candidates: Candidate[], columns: Rules): Doubts {
  const { above, below } = rowsLike(header, candidates);
  const rival = candidates.find((other) => {
    if (other.row === header.row || !namesRequired(other, columns)) return false;
    const lead = countKnown(other.names, columns) - header.known;
    // The choice may be a row of data under the true header, or a note over it.
    return other.row < header.row ? lead >= -1 || above > 0 : lead > (below > 0 ? 1 : 0);
  });
  return { rowsAbove: above, rival: rival && rival.row - header.row };
}

function namesRequired({ names }: Candidate, columns: Rules): boolean {
  return countKnown(names, requiredOf(columns)) > 0;
}

/** How many other rows are at least as full. An empty row is like no other. */
function rowsLike({ names, row }: Candidate, candidates: Candidate[]): { above: number; below: number } {
  const alike = candidates.filter(
    (other) => /[^\s,;|]/.test(other.names.join('')) && fullness(other.names) >= fullness(names),
  );
  const rows = [...new Set(alike.map((other) => other.row))];
  return { above: rows.filter((at) => at < row).length, below: rows.filter((at) => at > row).length };
}

/** The first cell counts though it is blank, as it is above the index that pandas writes. */
export function fullness(names: string[]): number {
  return names.filter((name, at) => name.trim() !== '' || at === 0).length;
}
