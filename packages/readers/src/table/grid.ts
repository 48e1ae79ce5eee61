import { UserError } from '@threadwise/contracts';
import { count, type Repairs } from '../repairs.ts';
import { checkLength, MAX_TEXT_LENGTH } from '../values.ts';
import { type Columns, findColumns } from './columns.ts';
import { refuseError } from './spreadsheet-errors.ts';

/** What every container comes to. */
export interface Grid {
  header: string[];
  /** Values of any type that the container has. Those of a column that no rule could read may be left out. */
  rows: unknown[][];
  /** 0 is the header, and 1 the first row. */
  placeOf: (index: number) => string;
  /** The number of the first of `rows`: as a spreadsheet shows it, or 1 where the header is no row. */
  firstRow: number;
  /** How many rows above the header could be data. */
  rowsAbove?: number;
  /** Only in objects: how many hold their replies inside them. */
  nestedReplies?: number;
  /** Only in delimited text, where a row of another length than the header's may be broken. */
  raggedRemedy?: string;
  /** A spreadsheet may have saved it, so a cell such as #NAME? is an error and no text. */
  showsErrors?: boolean;
}

export interface Table<Field extends string> {
  file: string;
  header: string[];
  /** Where the header stands. */
  place: string;
  /** The names of the columns that each field was read from. */
  found: ReadonlyMap<Field, string[]>;
  /** A cell is trimmed text, which is empty where the file has no such column. `place` is for errors. */
  records: { place: string; row: number; cells: Record<Field, string> }[];
}

export function matchColumns<Field extends string>(
  grid: Grid,
  columns: Columns<Field>,
  repairs: Repairs,
): Omit<Table<Field>, 'file'> {
  const { header, rows, placeOf } = grid;
  const positions = findColumns(placeOf(0), header, columns);
  count(repairs, 'row-above-header', grid.rowsAbove ?? 0);
  count(repairs, 'nested-replies', grid.nestedReplies ?? 0);
  const fields = Object.keys(columns.rules) as Field[];
  const used = [...positions.values()].flat();
  // Editors drop blank cells from the end of a row, but one that ends before these is part of a broken row.
  const needed = fields.filter(
    (field) => field === 'id' || (columns.rules[field].required && field !== 'label'),
  );
  const checkWidth = widthCheck(
    grid,
    Math.max(...needed.flatMap((field) => positions.get(field) ?? [])),
    repairs,
  );

  const records = rows.flatMap((values, index) => {
    if (isEmpty(values)) return [];
    if (used.every((position) => values[position] === header[position])) {
      count(repairs, 'repeated-header');
      return [];
    }
    const place = placeOf(index + 1);
    checkWidth(values, place);
    const cells = {} as Record<Field, string>;
    for (const field of fields) {
      const at = positions.get(field) ?? [];
      if (grid.showsErrors) for (const position of at) refuseError(values[position], field, place);
      const value = at.length > 1 ? at.map((position) => values[position]) : values[at[0] ?? -1];
      const cell =
        Array.isArray(value) && columns.rules[field].list
          ? JSON.stringify(value.map((member) => cellText(member, field, place)))
          : cellText(value, field, place);
      cells[field] = checkLength(cell, MAX_TEXT_LENGTH, field, place);
    }
    return [{ place, row: grid.firstRow + index, cells }];
  });
  const found = new Map(Array.from(positions, ([field, at]) => [field, at.map((one) => header[one]!)]));
  return { header, place: placeOf(0), found, records };
}

function isEmpty(values: unknown[]): boolean {
  return values.every((value) => (value ?? '') === '');
}

function widthCheck({ header, rows, raggedRemedy }: Grid, lastNeeded: number, repairs: Repairs) {
  const width = header.findLastIndex((name) => name !== '') + 1;
  // Some programs end every row with a delimiter. In one row alone, a blank cell too many means that a text was split.
  const shortest = rows.reduce(
    (least, row) => (isEmpty(row) ? least : Math.min(least, row.length)),
    Infinity,
  );
  return (values: unknown[], place: string) => {
    if (raggedRemedy === undefined) return;
    const { length } = values;
    const spills = length > Math.max(header.length, shortest) || !isEmpty(values.slice(header.length));
    if (spills || length <= lastNeeded) {
      throw new UserError(
        `${place}: it has ${length} cell${length === 1 ? '' : 's'}, but the header has ${width}. ${raggedRemedy}`,
      );
    }
    if (length < width) count(repairs, 'short-row');
  };
}

function cellText(value: unknown, field: string, place: string): string {
  if (typeof value === 'string') return value.trim();
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if (typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  // The exponent marks a double that is too large to be exact, so that as an id it is refused.
  if (typeof value === 'number') return Math.abs(value) < 2 ** 53 ? String(value) : value.toExponential(16);
  if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString();
  throw new UserError(`${place}: the ${field} is a list or an object. Make it one text or number.`);
}
