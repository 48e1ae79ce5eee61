import { UserError } from '@threadwise/contracts';
import { memoised } from '@threadwise/lists';
import { isAmong } from '../label-spellings.ts';
import { quote } from '../quote.ts';
import { count, type Repairs } from '../repairs.ts';
import { checkLength, MAX_TEXT_LENGTH } from '../values.ts';
import { fieldText, isNested } from './cell-text.ts';
import { type ColumnRule, type Columns, findColumns, nameOf, type Source } from './columns.ts';
import { opensNested, parseNested } from './lists.ts';
import { follow, valuesIn, withEachName } from './paths-in-cells.ts';
import { createLosses } from './spreadsheet-errors.ts';

/** So many rows keep the columns that are not read, to see whether one holds the parents. */
export const SAMPLE_ROWS = 2000;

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
  /** Only in objects: for the first rows, the values that `rows` leave out, by their columns. */
  sample?: Map<string, unknown>[];
  /** Only in objects: the place of the row that a row is a nested reply to. */
  holders?: Map<number, number>;
  /** Only in objects: how many hold replies that are not read. */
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
  records: TableRecord<Field>[];
}

export interface TableRecord<Field extends string> {
  /** For errors. */
  place: string;
  row: number;
  /** Trimmed text, which is empty where the file has no such column. */
  cells: Record<Field, string>;
  /** The record that it is a nested reply to. */
  holder?: TableRecord<Field>;
  /** In the first rows: the value of a column that is not read. */
  unread?: (column: string) => unknown;
}

export function matchColumns<Field extends string>(
  grid: Grid,
  columns: Columns<Field>,
  repairs: Repairs,
): Omit<Table<Field>, 'file'> {
  const { header, rows, placeOf } = grid;
  const nestedAt = memoised((position: number) => rows.map((row) => nestedIn(row[position])));
  const waysIn = ({ position, steps }: Source) => {
    const cells = nestedAt(position);
    return withEachName(cells, steps).flatMap((own): Source[] => {
      const filled = cells.find((cell) => valuesIn(follow(cell, own)).length > 0);
      return filled === undefined ? [] : [{ position, steps: own, isNested: isNested(follow(filled, own)) }];
    });
  };
  const sources = findColumns(placeOf(0), header, columns, waysIn);
  const positions = new Map(
    Array.from(sources, ([field, own]) => [field, own.map(({ position }) => position)]),
  );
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

  const losses = createLosses(columns.forgives === true, rows.length, repairs);
  const filters = fields.filter((field) => columns.rules[field].keeps && sources.has(field));
  const holders = new Map(
    [...(grid.holders?.values() ?? [])].map((index) => [index, undefined as TableRecord<Field> | undefined]),
  );

  const records = rows.flatMap((values, index) => {
    if (isEmpty(values)) return [];
    if (used.every((position) => values[position] === header[position])) {
      count(repairs, 'repeated-header');
      return [];
    }
    const place = placeOf(index + 1);
    checkWidth(values, place);
    const textOf = (field: Field) => {
      const own = (sources.get(field) ?? []).map(({ position, steps }) => {
        const value = grid.showsErrors ? losses.spare(values[position], field, place) : values[position];
        if (steps.length === 0) return value;
        const nested = nestedAt(position)[index];
        if (nested === undefined && typeof value === 'string' && opensNested(value))
          throw new UserError(
            `${place}: the cell of ${quote(header[position]!)} holds the ${field}, but is neither JSON nor Python. It may be cut short. Mend or clear it.`,
          );
        return soleIfScalar(follow(nested, steps), columns.rules[field]);
      });
      return own.length === 0
        ? ''
        : checkLength(fieldText(own, field, columns.rules[field], place), MAX_TEXT_LENGTH, field, place);
    };
    if (!filters.every((field) => isAmong(textOf(field), columns.rules[field].keeps!))) {
      count(repairs, 'filtered-row');
      return [];
    }

    const cells = {} as Record<Field, string>;
    for (const field of fields) cells[field] = textOf(field);
    losses.settle(cells);
    const record: TableRecord<Field> = { place, row: grid.firstRow + index, cells };
    if (grid.holders?.has(index)) record.holder = holders.get(grid.holders.get(index)!);
    if (index < SAMPLE_ROWS) record.unread = unreadOf(header, values, grid.sample?.[index]);
    if (holders.has(index)) holders.set(index, record);
    return [record];
  });

  const found = new Map(
    Array.from(sources, ([field, own]) => [field, own.map((source) => nameOf(header, source))]),
  );
  return { header, place: placeOf(0), found, records };
}

/** Apart from `matchColumns`, whose closures would keep every row in memory. */
function unreadOf(header: string[], values: unknown[], rest?: Map<string, unknown>) {
  return (column: string) => rest?.get(column) ?? values[header.indexOf(column)];
}

/** A path through a list gives a list, even of the one member that it was meant to pick. */
function soleIfScalar(found: unknown, { list }: ColumnRule): unknown {
  return !list && Array.isArray(found) && found.length < 2 ? found[0] : found;
}

/** In delimited text, a list or an object is spelt out. */
function nestedIn(value: unknown): unknown {
  return typeof value === 'string' ? parseNested(value) : value;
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
