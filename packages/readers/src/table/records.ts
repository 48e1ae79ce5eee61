import { UserError } from '@threadwise/contracts';
import { magicOf, startOf } from '../files.ts';
import { keysIn, type PlacedObject } from '../json.ts';
import type { Repairs } from '../repairs.ts';
import type { Columns, Rules } from './columns.ts';
import { csvGrid, headerCandidates } from './csv.ts';
import { type Grid, matchColumns, type Table } from './grid.ts';
import { topRows } from './header.ts';
import { jsonRows } from './json-rows.ts';
import type { Layout } from './layout.ts';
import { nestedRows } from './nesting.ts';
import { objectGrid } from './objects.ts';
import { openParquet } from './parquet.ts';
import { readWorkbook } from './workbook-sheets.ts';
import { workbookGrid } from './workbook.ts';

/** An object on one of the first lines. In CSV, a quote after a brace would be doubled. */
const JSON_START = /^\s*(?:\{|\[\s*[{[\]])|^(?:.*\r?\n){1,3}\{ ?"[^",]/;
const HEAD_CHARACTERS = 100_000;

/** A file of any kind that holds a table. */
export interface Container {
  path: string;
  /** The names that stand near its top, as cells or keys. A tool is known by them. */
  names: (layout: Layout) => string[];
  grid: <Field extends string>(columns: Columns<Field>, layout: Layout) => Grid | Promise<Grid>;
}

/** Reads delimited text, JSON, JSON Lines, xlsx or Parquet, packed or not, and matches its columns to fields. */
export async function readTable<Field extends string>(
  file: string | Container,
  columns: Columns<Field>,
  repairs: Repairs,
  layout: Layout = {},
): Promise<Table<Field>> {
  const table = await readPage(
    typeof file === 'string' ? await openTable(file) : file,
    columns,
    repairs,
    layout,
  );
  if (table.header.length === 0) throw emptyTable(table.file);
  return table;
}

/** Likewise one file of several, which may be empty, and then has no header. */
export async function readPage<Field extends string>(
  { path, grid }: Container,
  columns: Columns<Field>,
  repairs: Repairs,
  layout: Layout,
): Promise<Table<Field>> {
  const read = await grid(columns, layout);
  if (read.header.length === 0) return { file: path, place: path, header: [], found: new Map(), records: [] };
  return { file: path, ...matchColumns(read, columns, repairs) };
}

export function emptyTable(path: string): UserError {
  return new UserError(`${path} is empty. It needs a header and a row for each message.`);
}

export async function openTable(path: string): Promise<Container> {
  const magic = await magicOf(path);
  if (magic === 'PK\x03\x04') {
    const sheets = await readWorkbook(path);
    return {
      path,
      names: (layout) =>
        sheets.flatMap(({ data }) =>
          topRows(data, layout).flatMap(([, row]) => row.filter((cell) => typeof cell === 'string')),
        ),
      grid: (columns, layout) => workbookGrid(path, sheets, columns, layout),
    };
  }
  const { names, grid } = await openSheetless(path, magic);
  return {
    path,
    names,
    grid(columns, layout) {
      if (layout.sheet !== undefined) throw new UserError(`${path} is no .xlsx workbook. Remove data.sheet.`);
      return grid(columns, layout);
    },
  };
}

async function openSheetless(path: string, magic: string | undefined): Promise<Omit<Container, 'path'>> {
  const ofObjects =
    (objects: (columns: Rules, layout: Layout) => AsyncIterable<PlacedObject>): Container['grid'] =>
    (columns, layout) =>
      objectGrid(path, nestedRows(objects(columns, layout), columns, layout), columns);
  if (magic === 'PAR1') {
    const { names, rows } = await openParquet(path);
    return { names: () => names, grid: ofObjects(rows) };
  }
  if (magic === '\xd0\xcf\x11\xe0')
    throw new UserError(`${path} is an .xls workbook, or has a password. Save it as .xlsx, with none.`);
  if (magic === 'ARRO' || magic === '\xff\xff\xff\xff')
    throw new UserError(
      `${path} is an Arrow file, which is not read. Save it as Parquet, as with to_parquet.`,
    );

  const start = await startOf(path);
  const head = start.slice(0, HEAD_CHARACTERS);
  if (/^\s*<(?:\?xml|!doctype|html|[\w:]+(?: [^<>]*)?>\s*<)/i.test(head))
    throw new UserError(
      `${path} is XML or HTML, which is not read. Save it as a table, such as CSV or JSON Lines.`,
    );
  if (JSON_START.test(head) || head.trim() === '')
    return {
      names: () => keysIn(start),
      grid: ofObjects((columns, layout) => jsonRows(path, columns, layout)),
    };
  return {
    names: (layout) =>
      headerCandidates(head, layout).flatMap(({ names }) => names.map((name) => name.trim())),
    grid: (columns, layout) => csvGrid(path, head, columns, layout),
  };
}
