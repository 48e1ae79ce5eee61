/**
 * parquetjs-lite writes the file, and is handed whole pages. Its own way there, a row at a time with a buffer for
 * each string, took most of ingest's time.
 */
import type { Field, Page } from 'parquetjs-lite';
import thrift from 'parquetjs-lite/gen-nodejs/parquet_types.js';
import plain from 'parquetjs-lite/lib/codec/plain.js';
import rle from 'parquetjs-lite/lib/codec/rle.js';
import util from 'parquetjs-lite/lib/util.js';

/** One column's cells as an uncompressed data page of version 1. */
export function encodePage({ type, optional, repeated }: Field, cells: readonly unknown[]): Page {
  let values = cells;
  // Repetition levels are 0 where a list starts. Definition levels are 0 for a null or an empty list.
  let levels: number[][] = [];
  if (optional) {
    values = cells.filter((cell) => cell !== null);
    levels = [cells.map((cell) => Number(cell !== null))];
  } else if (repeated) {
    const lists = cells as number[][];
    values = lists.flat();
    levels = [
      lists.flatMap((list) => (list.length > 0 ? list.map((_, i) => Number(i > 0)) : 0)),
      lists.flatMap((list) => (list.length > 0 ? list.map(() => 1) : 0)),
    ];
  }
  const body = [
    ...levels.map((each) => rle.encodeValues('INT32', each, { bitWidth: 1 })),
    type === 'UTF8' ? encodeTexts(values as (string | Uint8Array)[]) : plain.encodeValues(type, values),
  ];
  const size = body.reduce((total, part) => total + part.length, 0);
  const count = (levels[0] ?? cells).length;
  const header = new thrift.PageHeader({
    type: thrift.PageType.DATA_PAGE,
    uncompressed_page_size: size,
    compressed_page_size: size,
    data_page_header: new thrift.DataPageHeader({
      num_values: count,
      encoding: thrift.Encoding.PLAIN,
      definition_level_encoding: thrift.Encoding.RLE,
      repetition_level_encoding: thrift.Encoding.RLE,
    }),
  });
  return { page: Buffer.concat([util.serializeThrift(header), ...body]), num_values: count };
}

/** Each text's length in four bytes, and then its UTF-8. */
function encodeTexts(texts: readonly (string | Uint8Array)[]): Buffer {
  const bytes = Buffer.allocUnsafe(texts.reduce((size, text) => size + 4 + Buffer.byteLength(text), 0));
  let at = 0;
  for (const text of texts) {
    let { length } = text;
    if (typeof text === 'string') length = bytes.write(text, at + 4);
    else bytes.set(text, at + 4);
    at = bytes.writeUInt32LE(length, at) + length;
  }
  return bytes;
}
