import { UserError } from '@threadwise/contracts';
import { quote, quoteAll } from '../quote.ts';
import { type ColumnRule, type Columns, countKnown } from './columns.ts';
import type { Grid } from './grid.ts';
import { chooseHeader, topRows } from './header.ts';
import { type Layout, remedyFor } from './layout.ts';
import { fold } from './paths-in-cells.ts';
import type { readWorkbook } from './workbook-sheets.ts';

/** The named sheet of an .xlsx file, or else the one whose header has the most known names. */
export function workbookGrid<Field extends string>(
  path: string,
  all: Awaited<ReturnType<typeof readWorkbook>>,
  columns: Columns<Field>,
  layout: Layout,
): Grid {
  const sheets = all
    .filter(({ sheet }) => layout.sheet === undefined || fold(sheet) === fold(layout.sheet))
    .map(({ sheet, data }) => {
      const top = topRows(data, layout).map(([row, values]) => ({
        row,
        names: values.map((value) => (typeof value === 'string' ? value : '')),
      }));
      return { sheet, data, top, known: Math.max(-1, ...top.map(({ names }) => countKnown(names, columns))) };
    })
    .sort((a, b) => b.known - a.known);
  if (sheets.length === 0) {
    const names = quoteAll(all.map(({ sheet }) => sheet));
    throw new UserError(
      `${path} has no sheet ${quote(layout.sheet ?? '')}. Set data.sheet to one of ${names}.`,
    );
  }
  const { sheet, data, top, known } = sheets[0]!;
  // Where no setting can choose, a second sheet of labels must not be lost for having fewer columns.
  const isTable = ({ names }: { names: string[] }) =>
    Object.entries<ColumnRule>(columns.rules).every(
      ([field, rule]) => !rule.required || countKnown(names, { rules: { [field]: rule } }) > 0,
    );
  const tied = sheets
    .filter((other) => other.known === known || (!('sheet' in layout) && other.top.some(isTable)))
    .map((other) => other.sheet);
  if (known > 0 && tied.length > 1) {
    throw new UserError(
      `${path}: each of the sheets ${quoteAll(tied)} could be the table. ${remedyFor(layout, 'sheet', 'one of them', 'save each as a file')}`,
    );
  }
  const source = all.length > 1 ? `${path}, sheet ${quote(sheet)}` : path;
  const { names: header, row, rowsAbove } = chooseHeader(source, top, columns, layout);
  // What stands to the right of the header is a note or a slip, and makes no message of its row.
  const width = header.findLastIndex((name) => name !== '') + 1;
  return {
    header,
    rows: data.slice(row).map((values) => values.slice(0, width).map(dateAsText)),
    placeOf: (index) => `${source}, row ${row + index}`,
    firstRow: row + 1,
    rowsAbove,
    showsErrors: true,
  };
}

/** A date is a count of days, which may fall just short of the minute that was typed. A time of day alone is in 1899. */
function dateAsText(value: unknown): unknown {
  if (!(value instanceof Date)) return value;
  const text = new Date(Math.round(value.getTime() / 1000) * 1000).toJSON() as string | null;
  return text?.replace(/^1899-12-3\dT/, '');
}
