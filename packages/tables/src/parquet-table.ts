import { closeSync, openSync, writeFileSync } from 'node:fs';
import { type Format, type ParquetTable, POOL_IDS } from '@threadwise/contracts';
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  type ParquetReadOptions,
} from 'hyparquet';
import parquet, { type Field, type Page } from 'parquetjs-lite';
import { checkFormat, formatTag } from './format-tags.ts';
import type { Undecoded } from './packed.ts';
import { encodePage } from './parquet-page.ts';

const GROUP_ROWS = 4096;

const FIELDS = {
  text: { type: 'UTF8' },
  'text?': { type: 'UTF8', optional: true },
  integer: { type: 'INT32' },
  'integer?': { type: 'INT32', optional: true },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  numbers: { type: 'DOUBLE', repeated: true },
} satisfies Record<string, Field>;

export async function writeParquet<Row extends object>(
  path: string,
  table: ParquetTable<Row>,
  rows: Iterable<Row | Undecoded<Row>> | AsyncIterable<Row>,
): Promise<void> {
  const fields = Object.entries(table.columns as Record<string, keyof typeof FIELDS>).map(
    ([name, column]) => [name, { ...FIELDS[column], statistics: false }] as const,
  );
  const schema = new parquet.ParquetSchema(Object.fromEntries(fields));
  const file = openSync(path, 'w');
  try {
    const write = (bytes: Buffer) => writeFileSync(file, bytes);
    const writer = new parquet.ParquetEnvelopeWriter(schema, write, undefined, 0, { pageIndex: false });
    const group: (Row | Undecoded<Row>)[] = [];
    const flush = () => {
      const pages = fields.map(([name, field]) => {
        const cells = group.map((row) => row[name as keyof Row]);
        return [name, [encodePage(field, cells)]] as [string, Page[]];
      });
      writer.writeRowGroup({ rowCount: group.length, pages: Object.fromEntries(pages) });
      group.length = 0;
    };
    writer.writeHeader();
    for await (const row of rows) if (group.push(row) === GROUP_ROWS) flush();
    if (group.length > 0) flush();
    writer.writeFooter({ format: formatTag(table) });
  } finally {
    closeSync(file);
  }
}

export async function readParquet<Row>(path: string, table: ParquetTable<Row>): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const group of readGroups(path, table, {})) for (const row of group) rows.push(row as Row);
  return rows;
}

/** A group at a time, or the raw bytes and columns of the whole file would be held beside its rows. */
export async function* readGroups(
  path: string,
  format: Format,
  options: Pick<ParquetReadOptions, 'columns' | 'parsers'>,
): AsyncIterable<unknown[]> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  checkFormat(path, metadata.key_value_metadata?.find(({ key }) => key === 'format')?.value, format);
  for (const group of metadata.row_groups) {
    yield parquetReadObjects({ ...options, file, metadata: { ...metadata, row_groups: [group] } });
  }
}

export async function readIds(path: string): Promise<string[]> {
  return (await readParquet(path, POOL_IDS)).map(({ id }) => id);
}
