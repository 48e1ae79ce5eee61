import { UserError } from '@threadwise/contracts';

const MAX_CELLS = 50_000_000;
const LAST_ROW = 1_048_576;

const BLANK_CELL = /<(?:\w+:)?c\s[^<>]*\/>/g;
/** The `r` of a row, such as 7, or of a cell, such as B7. */
const ADDRESS = /(<(?:\w+:)?(?:row|c)\s(?:[^<>]*?\s)?r\s*=\s*["'])([A-Z]*)(\d+)(?=["'])/g;

/**
 * read-excel-file fills the whole rectangle up to a sheet's farthest cell. So the rows and columns that no sheet
 * uses are taken out of the sheets' XML. `rowNumbers` gives each remaining row the number that it had.
 */
export function closeGaps(path: string, sheets: string[]): { sheets: string[]; rowNumbers: number[] } {
  const filled = sheets.map((xml) => xml.replace(BLANK_CELL, ''));
  const [rows, columns] = [new Set<number>(), new Set<string>()];
  for (const xml of filled) {
    for (const { 2: column, 3: row } of xml.matchAll(ADDRESS)) {
      if (Number(row) > LAST_ROW) throw new Error(`a sheet has no row ${row!}`);
      rows.add(Number(row));
      if (column) columns.add(column);
    }
  }
  const rowNumbers = [...rows].sort((a, b) => a - b);
  const rowRanks = ranks(rowNumbers);
  const columnRanks = ranks([...columns].sort((a, b) => a.length - b.length || (a < b ? -1 : 1)));

  let cells = 0;
  const closed = filled.map((xml) => {
    let [height, width] = [0, 0];
    const moved = xml.replace(ADDRESS, (_, start: string, letters: string, digits: string) => {
      const [row, column] = [rowRanks.get(Number(digits))!, columnRanks.get(letters) ?? 0];
      [height, width] = [Math.max(height, row), Math.max(width, column)];
      return start + columnName(column) + String(row);
    });
    cells += height * width;
    return moved;
  });
  if (cells <= MAX_CELLS) return { sheets: closed, rowNumbers };
  throw new UserError(
    `${path}: the rows and columns in use span ${cells} cells, over the limit of ${MAX_CELLS}. ` +
      'Delete what lies outside the table, or save it as "CSV UTF-8".',
  );
}

function ranks<T>(sorted: T[]): Map<T, number> {
  return new Map(sorted.map((value, index) => [value, index + 1]));
}

/** 1 is A, and 27 is AA. */
function columnName(column: number): string {
  if (column === 0) return '';
  return columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}
