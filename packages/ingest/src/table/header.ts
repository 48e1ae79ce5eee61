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
    if (known === 1 && filled > 1 && rowsLike(candidate, candidates).above.length > 0) continue;
    const isSettled = best !== undefined && namesRequired(best, columns);
    if (!isSettled || filled > fullness(best!.names)) best = { ...candidate, known };
  }
  return best && { ...best, doubts: doubtsAbout(best, candidates, columns) };
}

function doubtsAbout(header: Candidate & { known: number }, candidates: Candidate[], columns: Rules): Doubts {
  const { above, below } = rowsLike(header, candidates);
  const isAllKnown = ({ names }: Candidate) => countKnown(names, columns) === fullness(names);
  const namesAsWell = candidates.find((other) => {
    if (other.row === header.row || !namesRequired(other, columns)) return false;
    const lead = countKnown(other.names, columns) - header.known;
    // The choice may be a row of data under the true header, or a note over it.
    if (other.row < header.row) return lead >= -1 || above.length > 0;
    return lead > (below.length === 0 || isAllKnown(other) ? 0 : 1);
  });
  // Below rows like itself, it may be data under a header of unknown names.
  const mayBeData = !isAllKnown(header) || (header.known === 1 && above.length > 1);
  const rival = namesAsWell?.row ?? (mayBeData ? above[0] : undefined);
  return { rowsAbove: above.length, rival: rival === undefined ? undefined : rival - header.row };
}

function namesRequired({ names }: Candidate, columns: Rules): boolean {
  return countKnown(names, requiredOf(columns)) > 0;
}

/** The other rows that are at least as full. An empty row sets apart those above it, unless another follows. */
function rowsLike({ names, row }: Candidate, candidates: Candidate[]): { above: number[]; below: number[] } {
  const written = candidates.filter((other) => /[^\s,;|]/.test(other.names.join('')));
  const isWritten = (at: number) => written.some((other) => other.row === at);
  const isApart = !isWritten(row - 1) && isWritten(row + 1);
  const alike = written.filter((other) => fullness(other.names) >= fullness(names));
  const rows = [...new Set(alike.map((other) => other.row))];
  return { above: isApart ? [] : rows.filter((at) => at < row), below: rows.filter((at) => at > row) };
}

/** The first cell counts though it is blank, as it is above the index that pandas writes. */
export function fullness(names: string[]): number {
  return names.filter((name, at) => name.trim() !== '' || at === 0).length;
}
