import { closeSync, openSync, writeFileSync } from 'node:fs';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import parquet, { type Field } from 'parquetjs-lite';
import { checkFormat, type Format, formatTag } from './format.ts';

const FIELDS = {
  text: { type: 'UTF8' },
  'text?': { type: 'UTF8', optional: true },
  integer: { type: 'INT32' },
  'integer?': { type: 'INT32', optional: true },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  numbers: { type: 'DOUBLE', repeated: true },
} satisfies Record<string, Field>;

type Column<T> = [T] extends [string]
  ? 'text'
  : [T] extends [string | null]
    ? 'text?'
    : [T] extends [number]
      ? 'integer' | 'number'
      : [T] extends [number | null]
        ? 'integer?'
        : [T] extends [boolean]
          ? 'boolean'
          : 'numbers';

export interface ParquetTable<Row> extends Format {
  columns: { [Name in keyof Row]: Column<Row[Name]> };
}

export async function writeParquet<Row extends object>(
  path: string,
  table: ParquetTable<Row>,
  rows: Iterable<Row> | AsyncIterable<Row>,
): Promise<void> {
  const columns = Object.entries(table.columns as Record<string, keyof typeof FIELDS>);
  const schema = new parquet.ParquetSchema(
    Object.fromEntries(columns.map(([name, column]) => [name, { ...FIELDS[column], statistics: false }])),
  );
  // The writer ignores a stream's error events, so it gets blocking writes, whose failure rejects its promise.
  const file = openSync(path, 'w');
  try {
    const writer = await parquet.ParquetWriter.openStream(
      schema,
      {
        write(bytes, done) {
          writeFileSync(file, bytes);
          done();
        },
        end: (done) => done(),
      },
      { useDataPageV2: false, pageIndex: false },
    );
    writer.setMetadata('format', formatTag(table));
    for await (const row of rows) await writer.appendRow(row);
    await writer.close();
  } finally {
    closeSync(file);
  }
}

export async function readParquet<Row>(path: string, table: ParquetTable<Row>): Promise<Row[]> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  checkFormat(path, metadata.key_value_metadata?.find(({ key }) => key === 'format')?.value, table);
  return (await parquetReadObjects({ file, metadata })) as Row[];
}
