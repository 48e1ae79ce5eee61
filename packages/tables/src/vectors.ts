import { readFile, writeFile } from 'node:fs/promises';
import type { Format } from '@threadwise/contracts';
import {
  Field,
  FixedSizeList,
  Float32,
  makeData,
  RecordBatch,
  Schema,
  Struct,
  Table,
  tableFromIPC,
  tableToIPC,
} from 'apache-arrow';
import { checkFormat, formatTag } from './format-tags.ts';

/** An Arrow IPC file with a frozen sentence vector a row. */
const VECTORS: Format = { kind: 'vectors', version: 1 };

/** There is at least one vector, and all have the same length. */
export async function writeVectors(path: string, vectors: readonly ArrayLike<number>[]): Promise<void> {
  const [length, width] = [vectors.length, vectors[0]!.length];
  const data = new Float32Array(length * width);
  vectors.forEach((vector, row) => data.set(vector, row * width));
  const type = new FixedSizeList(width, new Field('item', new Float32()));
  const fields = [new Field('vector', type)];
  const children = [makeData({ type, length, child: makeData({ type: new Float32(), data }) })];
  const schema = new Schema(fields, new Map([['format', formatTag(VECTORS)]]));
  const batch = new RecordBatch(schema, makeData({ type: new Struct(fields), length, children }));
  await writeFile(path, tableToIPC(new Table(schema, batch), 'file'));
}

export async function readVectors(path: string): Promise<Float32Array[]> {
  const table = tableFromIPC(await readFile(path));
  checkFormat(path, table.schema.metadata.get('format'), VECTORS);
  const list = table.getChild('vector')!.data[0]!;
  const [data, width] = [list.children[0]!.values as Float32Array, list.stride];
  return Array.from({ length: table.numRows }, (_, row) => data.subarray(row * width, (row + 1) * width));
}
