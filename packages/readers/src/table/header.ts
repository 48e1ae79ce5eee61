// The header is the first of the top 50 rows with the most known names, unless another row could be it too.
import { UserError } from '@threadwise/contracts';
import { argmax } from '@threadwise/lists';
import { quoteAll } from '../quote.ts';
import { type Columns, countKnown, namesRequired } from './columns.ts';
import { type Layout, remedyFor } from './layout.ts';

const HEADER_ROWS = 50;

/** A row read as names. Delimited text gives one for each delimiter. */
interface Candidate {
  names: string[];
  /** As a spreadsheet numbers it. */
  row: number;
  delimiter?: string;
}

/** The rows to look among, each with its number. */
export function topRows<Row>(rows: Row[], { headerRow }: Layout): [number, Row][] {
  const first = headerRow ?? 1;
  return rows.slice(first - 1, headerRow ?? HEADER_ROWS).map((row, index) => [first + index, row]);
}

/** `rowsAbove` counts the skipped rows that are full enough to be data. */
export function chooseHeader<Row extends Candidate, Field extends string>(
  source: string,
  candidates: Row[],
  columns: Columns<Field>,
  layout: Layout,
) {
  const rows = candidates.map((one) => ({
    ...one,
    known: countKnown(one.names, columns),
    filled: fullness(one.names),
  }));
  if (rows.length === 0) throw new UserError(`${source} has no row ${layout.headerRow ?? 1} for a header.`);
  const header = rows[argmax(rows.map(({ known }) => known))]!;
  // With no known name in sight, the row to complain about is the first with several cells, and as many in the next.
  if (header.known === 0) {
    const isTop = ({ row, delimiter, filled }: typeof header) =>
      filled > 1 &&
      rows.some((next) => next.row > row && next.delimiter === delimiter && next.filled === filled);
    return { ...(rows.find(isTop) ?? rows.find(({ filled }) => filled > 1) ?? header), rowsAbove: 0 };
  }

  const above = rows.filter(({ row, delimiter }) => row < header.row && delimiter === header.delimiter);
  const other =
    above.find(({ filled }) => filled >= header.filled) ??
    rows.find(
      ({ row, names, filled }) =>
        (row < header.row || (row > header.row && filled > header.filled)) && namesRequired(names, columns),
    );
  // Data often holds a synonym such as "user" or "comment", but hardly two of the fields' own names.
  if (other && countKnown(header.names, columns, false) < Math.min(2, header.filled)) {
    const [upper, lower] = other.row < header.row ? [other, header] : [header, other];
    const remedies = (Object.keys(columns.rules) as Field[])
      .filter((field) => columns.rules[field].required)
      .map(columns.remedy);
    throw new UserError(
      `${source}, row ${upper.row}: either this (${quoteAll(upper.names, 4)}) or row ${lower.row} (${quoteAll(lower.names, 4)}) could be the header. ` +
        `${remedyFor(layout, 'headerRow', 'the number of the right one', 'remove what is above it')} ${remedies.join(' ')}`,
    );
  }
  const least = Math.max(header.known, Math.min(2, header.filled));
  return { ...header, rowsAbove: above.filter(({ filled }) => filled >= least).length };
}

/** In a row with any text, the first cell counts though it is blank, as it is above the index that pandas writes. */
function fullness(names: string[]): number {
  return /[^\s,;|]/.test(names.join('')) ? 1 + names.slice(1).filter((name) => name.trim() !== '').length : 0;
}
