import { stat } from 'node:fs/promises';
import { isUserError, UserError } from '@threadwise/contracts';
import { type FileMetaData, parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import * as z from 'zod';
import { readBytes } from '../files.ts';
import { checkInflation, textLength } from '../inflation.ts';
import type { PlacedObject } from '../json.ts';
import { REPLY_LISTS } from '../nested-replies.ts';
import { classNamer } from './class-labels.ts';
import { namesRequired, type Rules, wantedBy, wantedStarts } from './columns.ts';
import { SAMPLE_ROWS } from './grid.ts';
import type { Layout } from './layout.ts';
import { fold } from './paths-in-cells.ts';

const MAX_BYTES = 2_000_000_000;
/** About what a value takes in memory. In the file, a run of equal ones takes next to nothing. */
const VALUE_BYTES = 16;
const UNITS_PER_MS = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** A column that is not read is still sampled, if it takes no more than this for a row. */
const SAMPLED_BYTES = 200;

/** `names` are those of every level of its schema. */
export async function openParquet(path: string) {
  const { buffer, byteOffset, length } = await readBytes(path, MAX_BYTES);
  const file = buffer.slice(byteOffset, byteOffset + length) as ArrayBuffer;
  try {
    const metadata = parquetMetadata(file);
    return {
      names: metadata.schema.map(({ name }) => name),
      rows: (columns: Rules, layout: Layout) => parquetRows(path, file, metadata, columns, layout),
    };
  } catch (error) {
    throw unreadableParquet(path, error);
  }
}

/** Decodes a group of rows at a time, and only the columns that may be read: others may hold embeddings. */
async function* parquetRows(
  path: string,
  file: ArrayBuffer,
  metadata: FileMetaData,
  columns: Rules,
  layout: Layout,
): AsyncGenerator<PlacedObject> {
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
    const elements = parquetSchema(metadata).children.map(({ element }) => element);
    const names = elements.map(({ name }) => name);
    const clocks = elements.flatMap(({ name, logical_type: type }) =>
      type?.type === 'TIME' ? { name, unit: type.unit } : [],
    );
    const keys = [layout.rows, layout.replies, layout.ancestors]
      .flat()
      .flatMap((key) => (key ? fold(key) : []));
    const [wanted, isWanted] = [[...wantedStarts(columns), ...keys, ...REPLY_LISTS], wantedBy(columns)];
    const read = names.filter(
      (name) => isWanted(name) || wanted.some((known) => known.startsWith(fold(name))),
    );
    const nameClasses = classNamer(metadata, columns);
    const blank = Object.fromEntries(names.map((name) => [name, null]));
    const ranges = rangeIndexes(metadata);
    let row = 0;
    // Without a text, the rows may be inside any column.
    const decoded = namesRequired(columnPaths(metadata), columns) ? read : names;
    for (const { meta_data: chunk } of metadata.row_groups.flatMap((group) => group.columns))
      if (decoded.includes(chunk!.path_in_schema[0]!)) countValues(VALUE_BYTES * Number(chunk!.num_values));
    for (const { num_rows, columns: chunks } of metadata.row_groups) {
      const sampled = (row < SAMPLE_ROWS ? chunks : []).flatMap(({ meta_data: chunk }) =>
        chunk!.path_in_schema.length === 1 &&
        chunk!.total_uncompressed_size <= BigInt(SAMPLED_BYTES) * num_rows
          ? chunk!.path_in_schema
          : [],
      );
      const range = { rowStart: row, rowEnd: row + Number(num_rows) };
      const options = {
        file,
        metadata,
        compressors: metered,
        columns: [...new Set([...decoded, ...sampled])],
        ...range,
      };
      for (const cells of await parquetReadObjects(options)) {
        countValues(textLength(decoded.flatMap((name): unknown => cells[name])));
        const value: Record<string, unknown> = { ...blank, ...cells };
        for (const { name, start, step } of ranges) value[name] = start + row * step;
        for (const { name, unit } of clocks) value[name] = timeOfDay(value[name], unit);
        nameClasses(value);
        yield { place: `${path}, row ${++row}`, value };
      }
    }
  } catch (error) {
    throw isUserError(error) ? error : unreadableParquet(path, error);
  }
}

function unreadableParquet(path: string, error: unknown): UserError {
  return new UserError(
    `${path} cannot be read as Parquet (${(error as Error).message}). Copy or save it again, or save it as CSV.`,
  );
}

/** As "post.text", for a field of a structure. */
function columnPaths({ row_groups: [group] }: FileMetaData): string[] {
  return (group?.columns ?? []).map(({ meta_data }) => meta_data!.path_in_schema.join('.'));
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
