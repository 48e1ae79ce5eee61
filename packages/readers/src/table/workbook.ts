import { UserError } from '@threadwise/contracts';
import { quote, quoteAll } from '../quote.ts';
import { fold, type Rules } from './columns.ts';
import type { Grid } from './grid.ts';
import { chooseHeader, fullness, HEADER_ROWS } from './header.ts';
import { readWorkbook } from './workbook-sheets.ts';

/** The named sheet of an .xlsx file, or else the one whose header has the most known names. */
export async function workbookGrid(path: string, columns: Rules, named?: string): Promise<Grid> {
  const all = await readWorkbook(path);
  const sheets = all
    .filter(({ sheet }) => named === undefined || fold(sheet) === fold(named))
    .map(({ sheet, data }) => ({ sheet, data, ...findHeader(data, columns) }))
    .sort((a, b) => b.known - a.known);
  if (sheets.length === 0) {
    const names = quoteAll(all.map(({ sheet }) => sheet));
    throw new UserError(`${path} has no sheet ${quote(named ?? '')}. Set data.sheet to one of ${names}.`);
  }
  const { sheet, data, names: header, row, known, doubts } = sheets[0]!;
  const rivals = sheets.filter((other) => other.known === known).map((other) => other.sheet);
  if (known > 0 && rivals.length > 1) {
    throw new UserError(
      `${path}: each of the sheets ${quoteAll(rivals)} could be the table. Set data.sheet, or save each as a file.`,
    );
  }
  const source = all.length > 1 ? `${path}, sheet ${quote(sheet)}` : path;
  // What stands to the right of the header is a note or a slip, and makes no message of its row.
  const width = header.findLastIndex((name) => name !== '') + 1;
  return {
    header,
    rows: data.slice(row + 1).map((values) => values.slice(0, width).map(dateAsText)),
    placeOf: (index) => `${source}, row ${row + 1 + index}`,
    firstRow: row + 2,
    doubts,
    showsErrors: true,
  };
}

/** A date is a count of days, which may fall just short of the minute that was typed. A time of day alone is in 1899. */
function dateAsText(value: unknown): unknown {
  if (!(value instanceof Date)) return value;
  const text = new Date(Math.round(value.getTime() / 1000) * 1000).toJSON() as string | null;
  return text?.replace(/^1899-12-3\dT/, '');
}

/** With no known name in sight, the fullest row is the one to complain about. */
function findHeader(rows: unknown[][], columns: Rules) {
  const candidates = rows
    .slice(0, HEADER_ROWS)
    .map((values, row) => ({ row, names: values.map((value) => (typeof value === 'string' ? value : '')) }));
  const [fullest = { row: 0, names: [] }] = candidates.toSorted(
    (a, b) => fullness(b.names) - fullness(a.names),
  );
  return chooseHeader(candidates, columns) ?? { ...fullest, known: 0, doubts: { rowsAbove: 0 } };
}
