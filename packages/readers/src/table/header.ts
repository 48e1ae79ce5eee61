import { countKnown, countOwnNames, namesRequired, type Rules } from './columns.ts';

/** How far down a header may stand. */
export const HEADER_ROWS = 50;

/** A row near the top, read as names. Delimited text gives one for each delimiter. */
interface Candidate {
  names: string[];
  row: number;
}

interface Weighed extends Candidate {
  filled: number;
  known: number;
  /** Of the known names, those that are no synonyms. Data holds "user" and "comment" more often than "id" or "label". */
  own: number;
  hasRequired: boolean;
}

/** What speaks against a row that was taken for the header. */
export interface Doubts {
  /** How many rows above it could be data, or the true header. */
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
  const rows = candidates
    .filter(({ names }) => /[^\s,;|]/.test(names.join('')))
    .map((candidate) => ({ ...candidate, ...weigh(candidate.names, columns) }));
  let best: (Row & Weighed) | undefined;
  for (const candidate of rows) {
    const { known, filled } = candidate;
    if (known <= (best?.known ?? 0)) continue;
    const isAmongLike = likeRowsAbove(candidate, rows).length > 0 && !isSetApart(candidate, rows);
    if (known === 1 && filled > 1 && isAmongLike) continue;
    if (!best?.hasRequired || filled > best.filled) best = candidate;
  }
  return best && { ...best, doubts: doubtsAbout(best, rows) };
}

function weigh(names: string[], columns: Rules) {
  return {
    filled: fullness(names),
    known: countKnown(names, columns),
    own: countOwnNames(names, columns),
    hasRequired: namesRequired(names, columns),
  };
}

function doubtsAbout(header: Weighed, rows: Weighed[]): Doubts {
  const above = likeRowsAbove(header, rows);
  const isApart = isSetApart(header, rows);
  const adjoining = isApart ? [] : above;
  const fitsNoRow = !rows.some(({ row, filled }) => row > header.row && filled >= header.filled);
  const namesAsWell = rows.find((other) => {
    if (other.row === header.row || !other.hasRequired) return false;
    if (other.row > header.row) return mayBeNoteOver(header, other, fitsNoRow);
    // The choice may be a row of data under the true header.
    return other.known >= header.known - 1 || adjoining.length > 0;
  });
  // Below rows like itself, it may be data under a header of unknown names.
  const mayBeData = !isPlain(header) && (!isAllKnown(header) || (header.known === 1 && adjoining.length > 1));
  const rival = namesAsWell?.row ?? (mayBeData ? adjoining[0] : undefined);
  // A fuller row may be data too, which fills a column that has no name. Titles are too common to refuse it.
  const suspects = mayBeData ? likeRowsAbove(header, rows, Math.min(2, header.filled)) : above;
  return {
    rowsAbove: isApart && isPlain(header) ? 0 : suspects.length,
    rival: rival === undefined ? undefined : rival - header.row,
  };
}

/** Whether the choice may be a note, or the upper tier of a header, over a lower row that is the true one. */
function mayBeNoteOver(header: Weighed, lower: Weighed, fitsNoRow: boolean): boolean {
  if (lower.own > header.own && (isPlain(lower) || lower.filled > header.filled)) return true;
  // A row of data may lead by one name, so that takes a second sign.
  const hasSign = isAllKnown(lower) || (fitsNoRow && lower.own >= header.own);
  return lower.known - header.known > (hasSign ? 0 : 1);
}

const isAllKnown = ({ known, filled }: Weighed) => known === filled;

/** With two of the fields' own names, or nothing else, a row is hardly data. */
const isPlain = ({ own, filled }: Weighed) => own >= Math.min(2, filled);

function likeRowsAbove(candidate: Weighed, rows: Weighed[], least = candidate.filled): number[] {
  const like = rows.filter(({ row, filled }) => row < candidate.row && filled >= least);
  return [...new Set(like.map(({ row }) => row))];
}

/** An empty row sets a title apart from the header. It may part two threads too, so a synonym is not enough. */
function isSetApart({ row, own }: Weighed, rows: Weighed[]): boolean {
  const isWritten = (at: number) => rows.some((other) => other.row === at);
  return own > 0 && !isWritten(row - 1) && isWritten(row + 1);
}

/** The first cell counts though it is blank, as it is above the index that pandas writes. */
export function fullness(names: string[]): number {
  return names.filter((name, at) => name.trim() !== '' || at === 0).length;
}
