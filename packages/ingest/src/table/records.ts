import { UserError } from '@threadwise/contracts';
import { jsonLines } from '../files.ts';
import type { Repairs } from '../repairs.ts';
import { type Columns, findColumns } from './columns.ts';
import { csvRecords } from './csv.ts';

/** An object on one of the first lines. In CSV, a quote after a brace would be doubled. */
const JSON_START = /^\s*(?:\[\s*)?\{|^(?:.*\r?\n){1,3}\{ ?"[^",]/;

/** A row of a table: trimmed text for each field, which is empty where the file has no such column. */
export interface TableRecord<Field extends string> {
  /** The file and the row, for errors. */
  place: string;
  cells: Record<Field, string>;
}

/** Reads CSV or JSON Lines. The content says which, since a file's name is no part of a task's key. */
export function textRecords<Field extends string>(
  path: string,
  text: string,
  columns: Columns<Field>,
  repairs: Repairs,
): TableRecord<Field>[] {
  if (text.trim() === '')
    throw new UserError(`${path} is empty. It needs a header and a row for each message.`);
  if (!JSON_START.test(text)) return csvRecords(path, text, columns, repairs);
  const objects = Array.from(jsonLines(path, text), ({ line, value }) => ({
    place: `${path}, line ${line}`,
    value,
  }));
  return objectRecords(path, objects, columns);
}

export function objectRecords<Field extends string>(
  path: string,
  objects: { place: string; value: object }[],
  columns: Columns<Field>,
): TableRecord<Field>[] {
  const header = [...new Set(objects.flatMap(({ value }) => Object.keys(value)))];
  const positions = findColumns(path, header, columns);
  const fields = Object.keys(columns.rules) as Field[];
  return objects.map(({ place, value }) => {
    const values = new Map<string | undefined, unknown>(Object.entries(value));
    const cells = fields.map((field) => {
      const cell = values.get(header[positions.get(field) ?? -1]) ?? '';
      if (typeof cell === 'string') return [field, cell.trim()];
      if (typeof cell === 'boolean' || typeof cell === 'bigint') return [field, String(cell)];
      // The exponent marks a double that is too large to be exact, so that as an id it is refused.
      if (typeof cell === 'number')
        return [field, Math.abs(cell) < 2 ** 53 ? String(cell) : cell.toExponential()];
      throw new UserError(`${place}: the ${field} is a list or an object. Make it one text or number.`);
    });
    return { place, cells: Object.fromEntries(cells) as Record<Field, string> };
  });
}
