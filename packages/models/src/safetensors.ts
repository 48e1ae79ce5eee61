import type { Tensor } from '@threadwise/autograd';
import { UserError } from '@threadwise/contracts';
import { listSafetensors, notWhole, writeRawTensors } from '@threadwise/tables';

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
  const tensors = new Map<string, StoredTensor>();
  for (const { name: stored, dtype, shape, byteLength, bytes } of await listSafetensors(path)) {
    const name = rename(stored);
    if (name === undefined) continue;
    const decoder = DECODERS.get(dtype);
    if (!decoder) throw new UserError(`${path} holds ${stored} as ${dtype}. Save it as F32, F16 or BF16.`);
    const length = shape.reduce((a, b) => a * b, decoder.bytes);
    if (byteLength !== length) throw notWhole(path, `${stored} should take ${length} bytes`);
    const data = decoder.decode((await bytes()).buffer as ArrayBuffer);
    if (!allFinite(data)) throw notWhole(path, `${stored} holds numbers that are not finite`);
    tensors.set(name, { shape, data });
  }
  return tensors;
}

export function writeSafetensors(path: string, tensors: ReadonlyMap<string, StoredTensor>): Promise<void> {
  return writeRawTensors(
    path,
    Array.from(tensors, ([name, { data, shape }]) => ({
      name,
      dtype: data instanceof Float32Array ? 'F32' : 'I32',
      shape,
      byteLength: data.byteLength,
      bytes: () => new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    })),
  );
}

/** Many times faster than `every`, on an encoder's hundred million weights. */
function allFinite(data: StoredTensor['data']): boolean {
  let at = 0;
  while (at < data.length && Number.isFinite(data[at])) at++;
  return at === data.length;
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
