/** The safetensors format: a little-endian 64-bit length, a JSON header of that length, then the tensors' bytes. */
import { type FileHandle, open } from 'node:fs/promises';
import type { Tensor } from '@threadwise/autograd';
import { UserError } from '@threadwise/contracts';
import * as z from 'zod';

const MAX_HEADER_BYTES = 100_000_000;

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

export type StoredTensor = Tensor<Float32Array | Int32Array>;

const DECODERS = new Map<string, { bytes: number; decode: (buffer: ArrayBuffer) => StoredTensor['data'] }>([
  ['F32', { bytes: 4, decode: (buffer) => new Float32Array(buffer) }],
  ['I32', { bytes: 4, decode: (buffer) => new Int32Array(buffer) }],
  ['F16', { bytes: 2, decode: (buffer) => widen(buffer, fromHalf) }],
  ['BF16', { bytes: 2, decode: (buffer) => widen(buffer, fromBrainFloat) }],
]);

/** Reads the tensors to which `rename` gives a name, one at a time. Half-precision floats are widened. */
export async function readSafetensors(
  path: string,
  rename: (stored: string) => string | undefined = (stored) => stored,
): Promise<Map<string, StoredTensor>> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const damaged = (why: string) =>
      new UserError(`${path} is not a whole safetensors file: ${why}. Download or save it again.`);
    const read = async (start: number, length: number) => {
      if (start + length > size) throw damaged(`it has ${size} bytes, and needs ${start + length}`);
      return readBytes(file, start, length);
    };

    const headerBytes = Number(new DataView(await read(0, 8)).getBigUint64(0, true));
    const header = headerBytes <= MAX_HEADER_BYTES ? parseHeader(await read(8, headerBytes)) : undefined;
    if (!header) throw damaged('its header cannot be read');

    const tensors = new Map<string, StoredTensor>();
    for (const [stored, { dtype, shape, data_offsets: offsets }] of header) {
      const name = rename(stored);
      if (name === undefined) continue;
      const decoder = DECODERS.get(dtype);
      if (!decoder) throw new UserError(`${path} holds ${stored} as ${dtype}. Save it as F32, F16 or BF16.`);
      const length = shape.reduce((a, b) => a * b, decoder.bytes);
      if (offsets[1] - offsets[0] !== length) throw damaged(`${stored} should take ${length} bytes`);
      const data = decoder.decode(await read(8 + headerBytes + offsets[0], length));
      if (!allFinite(data)) throw damaged(`${stored} holds numbers that are not finite`);
      tensors.set(name, { shape, data });
    }
    return tensors;
  } finally {
    await file.close();
  }
}

export async function writeSafetensors(
  path: string,
  tensors: ReadonlyMap<string, StoredTensor>,
): Promise<void> {
  let end = 0;
  const entries = Array.from(tensors, ([name, { data, shape }]) => {
    const offsets = [end, (end += data.byteLength)];
    return [
      name,
      { dtype: data instanceof Float32Array ? 'F32' : 'I32', shape, data_offsets: offsets },
    ] as const;
  });
  // transformers asks for the "format" entry. Padding aligns the tensors, for readers that map the file.
  const json = Buffer.from(
    JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) }),
  );
  const header = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - 8));
  json.copy(header, 8);

  const file = await open(path, 'w');
  try {
    await file.writeFile(header);
    for (const { data } of tensors.values()) {
      await file.writeFile(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    }
  } finally {
    await file.close();
  }
}

async function readBytes(file: FileHandle, start: number, length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  const { bytesRead } = await file.read(bytes, 0, length, start);
  if (bytesRead !== length) throw new Error(`Read ${bytesRead} bytes at ${start}, and needed ${length}.`);
  return bytes.buffer;
}

/** Many times faster than `every`, on an encoder's hundred million weights. */
function allFinite(data: StoredTensor['data']): boolean {
  let at = 0;
  while (at < data.length && Number.isFinite(data[at])) at++;
  return at === data.length;
}

function parseHeader(bytes: ArrayBuffer) {
  try {
    const entries = Object.entries(JSON.parse(new TextDecoder().decode(bytes)) as object);
    return entries
      .filter(([name]) => name !== '__metadata__')
      .map(([name, entry]) => [name, entrySchema.parse(entry)] as const);
  } catch {
    return undefined;
  }
}

function widen(buffer: ArrayBuffer, decode: (bits: number) => number): Float32Array {
  const table = Float32Array.from({ length: 2 ** 16 }, (_, bits) => decode(bits));
  return new Float32Array(new Uint16Array(buffer)).map((bits) => table[bits]!);
}

function fromBrainFloat(bits: number): number {
  return new Float32Array(Uint32Array.of(bits << 16).buffer)[0]!;
}

function fromHalf(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
