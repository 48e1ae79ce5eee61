/**
 * Columns that are kept end to end in typed arrays, which the garbage collector need not look into. V8 marks its whole
 * heap each time that buffers grow by 64 MB, so a task that holds an object a row while it fills buffers takes
 * quadratic time.
 */
import { UserError } from '@threadwise/contracts';

/** Arrow's offsets have 32 bits, and Node reads no longer file at once. */
const MAX_BYTES = 2 ** 31 - 1;
/** Up to here, a loop is faster than making a view to copy from. */
const SHORT_RUN = 24;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

type Values = Uint8Array | Int32Array;

/** Texts in UTF-8, end to end: text `i` is `bytes[offsets[i] .. offsets[i + 1]]`. */
export interface Texts {
  bytes: Uint8Array;
  offsets: Int32Array;
}

/** A row with each text as its UTF-8, for texts that only pass from one file to another. */
export type Undecoded<Row> = { [Name in keyof Row]: AsBytes<Row[Name]> };
type AsBytes<Cell> = Cell extends string ? Uint8Array : Cell;

/** Builds a column a row at a time. */
export interface Packer<V extends Values> {
  /** Adds `source[from .. to]` to the open row. */
  append: (source: V | readonly number[], from?: number, to?: number) => void;
  endRow: () => void;
  finish: () => [values: V, offsets: Int32Array];
}

export function createPacker<V extends Values>(Kind: new (length: number) => V, expected = 1024): Packer<V> {
  let values = new Kind(expected);
  let offsets: Int32Array = new Int32Array(64);
  let [used, rows] = [0, 0];

  function append(source: V | readonly number[], from = 0, to = source.length): void {
    const end = used + to - from;
    if (end > values.length) values = grown(Kind, values, end);
    if (to - from > SHORT_RUN && ArrayBuffer.isView(source)) values.set(source.subarray(from, to), used);
    else for (let i = from, at = used; i < to; i++) values[at++] = source[i]!;
    used = end;
  }
  function endRow(): void {
    if (++rows === offsets.length) offsets = grown<Int32Array>(Int32Array, offsets, rows + 1);
    offsets[rows] = used;
  }
  return {
    append,
    endRow,
    finish: () => [values.subarray(0, used) as V, offsets.subarray(0, rows + 1)],
  };
}

function grown<V extends Values>(Kind: new (length: number) => V, values: V, needed: number): V {
  const most = Math.floor(MAX_BYTES / values.BYTES_PER_ELEMENT);
  if (needed > most) {
    throw new UserError(
      'The texts or tokens of one split take over 2 GiB. Use less data, or a lower maxTokens.',
    );
  }
  const larger = new Kind(Math.min(most, Math.max(needed, 2 * values.length)));
  larger.set(values);
  return larger;
}

export function packedTexts(packer: Packer<Uint8Array>): Texts {
  const [bytes, offsets] = packer.finish();
  return { bytes, offsets };
}

export function packTexts(texts: readonly string[]): Texts {
  const bytes = new Uint8Array(texts.reduce((size, text) => size + Buffer.byteLength(text), 0));
  const offsets = new Int32Array(texts.length + 1);
  texts.forEach((text, i) => {
    offsets[i + 1] = offsets[i]! + encoder.encodeInto(text, bytes.subarray(offsets[i])).written;
  });
  return { bytes, offsets };
}

export function selectTexts({ bytes, offsets }: Texts, rows: readonly number[]): Texts {
  return packedTexts(appendRows(createPacker<Uint8Array>(Uint8Array), bytes, offsets, rows));
}

export function appendRows<V extends Values>(
  packer: Packer<V>,
  values: V,
  offsets: Int32Array,
  rows: readonly number[],
): Packer<V> {
  for (const row of rows) {
    packer.append(values, offsets[row], offsets[row + 1]);
    packer.endRow();
  }
  return packer;
}

export function countRows({ offsets }: { offsets: Int32Array }): number {
  return offsets.length - 1;
}

export function lengthAt({ offsets }: { offsets: Int32Array }, row: number): number {
  return offsets[row + 1]! - offsets[row]!;
}

/** A view; no byte is copied. */
export function bytesAt({ bytes, offsets }: Texts, row: number): Uint8Array {
  return bytes.subarray(offsets[row], offsets[row + 1]);
}

export function textAt(texts: Texts, row: number): string {
  return decodeText(bytesAt(texts, row));
}

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}
