import { UserError } from '@threadwise/contracts';
import { first, magicOf, textChunks } from '../files.ts';
import type { Repairs } from '../repairs.ts';
import type { Columns } from './columns.ts';
import { csvGrid } from './csv.ts';
import { type Grid, matchColumns, type Table } from './grid.ts';
import type { Layout } from './layout.ts';
import { jsonRows, objectGrid } from './objects.ts';
import { parquetRows } from './parquet.ts';
import { workbookGrid } from './workbook.ts';

/** An object on one of the first lines. In CSV, a quote after a brace would be doubled. */
const JSON_START = /^\s*(?:\{|\[\s*[{[\]])|^(?:.*\r?\n){1,3}\{ ?"[^",]/;
const HEAD_CHARACTERS = 100_000;

/** Reads delimited text, JSON, JSON Lines, xlsx or Parquet, gzipped or not, and matches its columns to fields. */
export async function readTable<Field extends string>(
  path: string,
  columns: Columns<Field>,
  repairs: Repairs,
  layout: Layout = {},
): Promise<Table<Field>> {
  const grid = await readGrid(path, columns, layout);
  if (grid.header.length === 0) {
    throw new UserError(`${path} is empty. It needs a header and a row for each message.`);
  }
  return { file: path, ...matchColumns(grid, columns, repairs) };
}

async function readGrid<Field extends string>(
  path: string,
  columns: Columns<Field>,
  layout: Layout,
): Promise<Grid> {
  const magic = await magicOf(path);
  if (magic === 'PK\x03\x04') return workbookGrid(path, columns, layout);
  if (layout.sheet !== undefined) throw new UserError(`${path} is no .xlsx workbook. Remove data.sheet.`);
  if (magic === 'PAR1') return objectGrid(path, parquetRows(path, columns), columns);
  if (magic === '\xd0\xcf\x11\xe0') {
    throw new UserError(`${path} is an .xls workbook, or has a password. Save it as .xlsx, with none.`);
  }
  const head = (await first(textChunks(path)))?.slice(0, HEAD_CHARACTERS) ?? '';
  if (JSON_START.test(head) || head.trim() === '')
    return objectGrid(path, jsonRows(path, columns, layout), columns);
  return csvGrid(path, head, columns, layout);
}
