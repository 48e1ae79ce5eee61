import { UserError } from '@threadwise/contracts';
import { parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { readBytes } from '../files.ts';
import type { PlacedObject } from '../json.ts';
import { type Rules, fold, wantedNames } from './columns.ts';

const MAX_BYTES = 2_000_000_000;

/** Decodes a group of rows at a time, and only the columns that may be read: others may hold embeddings. */
export async function* parquetRows(path: string, columns: Rules): AsyncGenerator<PlacedObject> {
  const { buffer, byteOffset, length } = await readBytes(path, MAX_BYTES);
  const file = buffer.slice(byteOffset, byteOffset + length) as ArrayBuffer;
  try {
    const metadata = parquetMetadata(file);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const wanted = wantedNames(columns);
    const read = names.filter((name) => wanted.some((known) => known.startsWith(fold(name))));
    const blank = Object.fromEntries(names.map((name) => [name, null]));
    let row = 0;
    for (const { num_rows } of metadata.row_groups) {
      const range = { rowStart: row, rowEnd: row + Number(num_rows) };
      const options = { file, metadata, compressors, columns: read.length > 0 ? read : names, ...range };
      for (const cells of await parquetReadObjects(options)) {
        yield { place: `${path}, row ${++row}`, value: { ...blank, ...cells } };
      }
    }
  } catch (error) {
    throw new UserError(
      `${path} cannot be read as Parquet (${(error as Error).message}). Copy or save it again, or save it as CSV.`,
    );
  }
}
