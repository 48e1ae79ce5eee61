/** The safetensors format: a little-endian 64-bit length, a JSON header of that length, then the tensors' bytes. */
import { open } from 'node:fs/promises';
import { UserError } from '@threadwise/contracts';
import * as z from 'zod';

const MAX_HEADER_BYTES = 100_000_000;

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

/** A tensor whose bytes are read only when they are asked for. */
export interface RawTensor {
  name: string;
  dtype: string;
  shape: readonly number[];
  byteLength: number;
  bytes: () => Promise<Uint8Array> | Uint8Array;
}

export const notWhole = (path: string, why: string): UserError =>
  new UserError(`${path} is not a whole safetensors file: ${why}. Download or save it again.`);

/** Each tensor's bytes fill a buffer of their own. */
export async function listSafetensors(path: string): Promise<RawTensor[]> {
  const read = (start: number, length: number) =>
    readRange(path, start, length, (why) => notWhole(path, why));
  const headerBytes = Number(new DataView((await read(0, 8)).buffer).getBigUint64(0, true));
  const header = headerBytes <= MAX_HEADER_BYTES ? parseHeader(await read(8, headerBytes)) : undefined;
  if (!header) throw notWhole(path, 'its header cannot be read');
  return header.map(
    ([
      name,
      {
        dtype,
        shape,
        data_offsets: [start, end],
      },
    ]) => ({
      name,
      dtype,
      shape,
      byteLength: end - start,
      bytes: () => read(8 + headerBytes + start, end - start),
    }),
  );
}

/** One tensor at a time, in the order given. */
export async function writeRawTensors(path: string, tensors: readonly RawTensor[]): Promise<void> {
  let end = 0;
  const entries = tensors.map(
    ({ name, dtype, shape, byteLength }) =>
      [name, { dtype, shape, data_offsets: [end, (end += byteLength)] }] as const,
  );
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
    for (const tensor of tensors) await file.writeFile(await tensor.bytes());
  } finally {
    await file.close();
  }
}

/** `tooShort` makes the error for a file that ends before the range does. */
export async function readRange(
  path: string,
  start: number,
  length: number,
  tooShort: (why: string) => Error,
): Promise<Uint8Array<ArrayBuffer>> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    if (start + length > size) throw tooShort(`it has ${size} bytes, and needs ${start + length}`);
    const bytes = new Uint8Array(length);
    const { bytesRead } = await file.read(bytes, 0, length, start);
    if (bytesRead !== length) throw new Error(`Read ${bytesRead} bytes at ${start}, and needed ${length}.`);
    return bytes;
  } finally {
    await file.close();
  }
}

function parseHeader(bytes: Uint8Array) {
  try {
    const entries = Object.entries(JSON.parse(new TextDecoder().decode(bytes)) as object);
    return entries
      .filter(([name]) => name !== '__metadata__')
      .map(([name, entry]) => [name, entrySchema.parse(entry)] as const);
  } catch {
    return undefined;
  }
}
