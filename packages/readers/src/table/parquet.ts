import { stat } from 'node:fs/promises';
import { isUserError, UserError } from '@threadwise/contracts';
import { type FileMetaData, parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import * as z from 'zod';
import { readBytes } from '../files.ts';
import { checkInflation, textLength } from '../inflation.ts';
import type { PlacedObject } from '../json.ts';
import { REPLY_LISTS } from '../nested-replies.ts';
import { fold, type Rules, wantedNames } from './columns.ts';

const MAX_BYTES = 2_000_000_000;
/** About what a value takes in memory. In the file, a run of equal ones takes next to nothing. */
const VALUE_BYTES = 16;
const UNITS_PER_MS = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** Decodes a group of rows at a time, and only the columns that may be read: others may hold embeddings. */
export async function* parquetRows(path: string, columns: Rules): AsyncGenerator<PlacedObject> {
  const { buffer, byteOffset, length } = await readBytes(path, MAX_BYTES);
  const file = buffer.slice(byteOffset, byteOffset + length) as ArrayBuffer;
  const { size } = await stat(path);
  const [countPages, countValues] = [meter(path, size), meter(path, size)];
  const metered = Object.fromEntries(
    Object.entries(compressors).map(([codec, unpack]) => [
      codec,
      (page: Uint8Array, bytes: number) => {
        countPages(bytes);
        return unpack(page, bytes);
      },
    ]),
  );
  try {
    const metadata = parquetMetadata(file);
    const elements = parquetSchema(metadata).children.map(({ element }) => element);
    const names = elements.map(({ name }) => name);
    const clocks = elements.flatMap(({ name, logical_type: type }) =>
      type?.type === 'TIME' ? { name, unit: type.unit } : [],
    );
    const wanted = [...wantedNames(columns), ...REPLY_LISTS];
    const read = names.filter((name) => wanted.some((known) => known.startsWith(fold(name))));
    const blank = Object.fromEntries(names.map((name) => [name, null]));
    const ranges = rangeIndexes(metadata);
    let row = 0;
    const decoded = read.length > 0 ? read : names;
    for (const { meta_data: chunk } of metadata.row_groups.flatMap((group) => group.columns))
      if (decoded.includes(chunk!.path_in_schema[0]!)) countValues(VALUE_BYTES * Number(chunk!.num_values));
    for (const { num_rows } of metadata.row_groups) {
      const range = { rowStart: row, rowEnd: row + Number(num_rows) };
      const options = { file, metadata, compressors: metered, columns: decoded, ...range };
      for (const cells of await parquetReadObjects(options)) {
        countValues(textLength(Object.values(cells).flat()));
        const value: Record<string, unknown> = { ...blank, ...cells };
        for (const { name, start, step } of ranges) value[name] = start + row * step;
        for (const { name, unit } of clocks) value[name] = timeOfDay(value[name], unit);
        yield { place: `${path}, row ${++row}`, value };
      }
    }
  } catch (error) {
    if (isUserError(error)) throw error;
    throw new UserError(
      `${path} cannot be read as Parquet (${(error as Error).message}). Copy or save it again, or save it as CSV.`,
    );
  }
}

function meter(path: string, packedBytes: number): (bytes: number) => void {
  let total = 0;
  return (bytes) => checkInflation(path, packedBytes, (total += bytes));
}

/** As a number, it would be taken for a date or an offset. */
function timeOfDay(count: unknown, unit: keyof typeof UNITS_PER_MS): string | null {
  return count === null ? null : new Date(Number(count) / UNITS_PER_MS[unit]).toISOString().slice(11, -1);
}

/** pandas writes a named index of evenly spaced numbers, such as ids, as a note in place of a column. */
function rangeIndexes({ key_value_metadata }: FileMetaData) {
  const note = key_value_metadata?.find(({ key }) => key === 'pandas')?.value ?? '{}';
  const { index_columns = [] } = JSON.parse(note) as { index_columns?: unknown[] };
  const range = z.object({ name: z.string(), start: z.int(), step: z.int() });
  return index_columns.flatMap((index) => range.safeParse(index).data ?? []);
}
