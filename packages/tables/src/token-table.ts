import { readFile, writeFile } from 'node:fs/promises';
import type { TokenTable } from '@threadwise/contracts';
import {
  type Data,
  Field,
  Int32,
  List,
  makeData,
  RecordBatch,
  RecordBatchFileWriter,
  Schema,
  Struct,
  type Table,
  tableFromIPC,
  Utf8,
} from 'apache-arrow';
import { checkFormat, formatTag } from './format-tags.ts';
import { countRows, type Packer, packTexts, textAt, type Texts } from './packed.ts';

/** Sequences of token ids, end to end: sequence `i` is `tokens[offsets[i] .. offsets[i + 1]]`. */
export interface Sequences {
  tokens: Int32Array;
  offsets: Int32Array;
}

export type Tokens<Column extends string> = Sequences & Record<Column, string[]>;

/** The tokens of the models that read characters. */
export function codePoints(text: string): Int32Array {
  return new Int32Array(Array.from(text, (character) => character.codePointAt(0)!));
}

export function packSequences(sequences: readonly ArrayLike<number>[]): Sequences {
  const offsets = new Int32Array(sequences.length + 1);
  sequences.forEach((sequence, i) => (offsets[i + 1] = offsets[i]! + sequence.length));
  const tokens = new Int32Array(offsets[sequences.length]!);
  sequences.forEach((sequence, i) => tokens.set(sequence, offsets[i]));
  return { tokens, offsets };
}

export function packedSequences(packer: Packer<Int32Array>): Sequences {
  const [tokens, offsets] = packer.finish();
  return { tokens, offsets };
}

/** Views of each sequence; no token is copied. */
export function unpackSequences({ tokens, offsets }: Sequences): Int32Array[] {
  return Array.from({ length: offsets.length - 1 }, (_, i) => tokens.subarray(offsets[i], offsets[i + 1]));
}

export async function writeTokens<Column extends string>(
  path: string,
  table: TokenTable<Column>,
  rows: Sequences & Record<Column, string[] | Texts>,
): Promise<void> {
  const length = countRows(rows);
  const column: string[] | Texts = rows[table.column];
  const texts = Array.isArray(column) ? packTexts(column) : column;
  const list = new List(new Field('item', new Int32()));
  const fields = [new Field('tokens', list), new Field(table.column, new Utf8())];
  const children = [
    makeData({
      type: list,
      length,
      valueOffsets: rows.offsets,
      child: makeData({ type: new Int32(), data: rows.tokens }),
    }),
    makeData({ type: new Utf8(), length, valueOffsets: texts.offsets, data: texts.bytes }),
  ];
  const schema = new Schema(fields, new Map([['format', formatTag(table)]]));
  const batch = new RecordBatch(schema, makeData({ type: new Struct(fields), length, children }));
  // In pieces, which spares a copy of all the tokens.
  await writeFile(path, RecordBatchFileWriter.writeAll([batch]));
}

export async function readTokens<Column extends string>(
  path: string,
  table: TokenTable<Column>,
): Promise<Tokens<Column>> {
  const { texts, ...sequences } = await readPackedTokens(path, table);
  const column = Array.from({ length: countRows(sequences) }, (_, row) => textAt(texts, row));
  return { ...sequences, [table.column]: column } as Tokens<Column>;
}

/** `readTokens`, with the text column left as it is in the file. */
export async function readPackedTokens(
  path: string,
  table: TokenTable<string>,
): Promise<Sequences & { texts: Texts }> {
  const arrow = tableFromIPC(await readFile(path));
  checkFormat(path, arrow.schema.metadata.get('format'), table);
  const column = arrow.getChild(table.column)!.data[0] as Data<Utf8>;
  return { ...sequencesIn(arrow), texts: { bytes: column.values, offsets: offsetsOf(column) } };
}

/** Of any table of tokens, without its text column. */
export async function readSequences(path: string): Promise<Int32Array[]> {
  return unpackSequences(sequencesIn(tableFromIPC(await readFile(path))));
}

function sequencesIn(arrow: Table): Sequences {
  const list = arrow.getChild('tokens')!.data[0] as Data<List>;
  const offsets = offsetsOf(list);
  return { tokens: (list.children[0]!.values as Int32Array).subarray(0, offsets.at(-1)), offsets };
}

function offsetsOf({ valueOffsets, length }: Data): Int32Array {
  return length === 0 ? Int32Array.of(0) : (valueOffsets as Int32Array).subarray(0, length + 1);
}
