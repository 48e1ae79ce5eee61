/** The tensors of a pytorch_model.bin: a zip file since PyTorch 1.6, and before that pickles followed by the numbers. */
import { stat } from 'node:fs/promises';
import { isUserError, UserError } from '@threadwise/contracts';
import { type RawTensor, readRange } from '@threadwise/tables';
import { BufferReader } from 'pickleparser';
import { unzip } from 'unzipit';
import * as z from 'zod';
import { ForeignName, readStateDict, type Storage, type TorchTensor, unpickle } from './torch-pickle.ts';

/** The pickles hold only names and shapes. */
const MOST_PICKLE_BYTES = 2 ** 24;

/** The first pickle, of a number too long for the parser. */
const MAGIC = Buffer.from('80028a0a6cfc9c46f9206aa850192e', 'hex');

interface Contents {
  tensors: Map<string, TorchTensor>;
  read: (storage: Storage) => Promise<Uint8Array>;
}

export async function listTorchFile(path: string): Promise<RawTensor[]> {
  const damaged = (why: string) =>
    new UserError(`${path} is not a whole PyTorch file of tensors: ${why}. Download or save it again.`);
  const range = (start: number, length: number) => readRange(path, start, length, damaged);
  const { size } = await stat(path);
  const isZip = Buffer.from(await range(0, 2)).toString() === 'PK';
  const { tensors, read } = await (isZip ? openZip : openPickles)(size, range).catch((error: unknown) => {
    if (!(error instanceof ForeignName))
      throw isUserError(error) ? error : damaged('it cannot be read as a state dict');
    throw new UserError(
      `${path} asks for ${JSON.stringify(error.message)}, which is no tensor, so it is refused, and nothing in it was run. ` +
        'If you trust it, load it in Python and save the model with save_pretrained().',
    );
  });

  return Array.from(tensors, ([name, tensor]) => {
    const { storage, offset, shape, strides } = tensor;
    const entries = shape.reduce((a, b) => a * b, 1);
    const last = shape.reduce((at, length, axis) => at + (length - 1) * strides[axis]!, offset);
    if (!(last < storage.length) || entries * storage.width > size)
      throw damaged(`${name} reaches beyond its numbers`);
    async function bytes(): Promise<Uint8Array> {
      const all = await read(storage);
      if (all.length !== storage.length * storage.width) throw damaged(`${name} lacks some of its numbers`);
      return inRowOrder(all, tensor, entries);
    }
    return { name, dtype: storage.dtype, shape, byteLength: entries * storage.width, bytes };
  });
}

type Range = (start: number, length: number) => Promise<Uint8Array<ArrayBuffer>>;

async function openZip(size: number, read: Range): Promise<Contents> {
  const entries = Object.values((await unzip({ getLength: () => Promise.resolve(size), read })).entries);
  // All lie in one folder, of any name. PyTorch never compresses them.
  async function bytesOf(name: string): Promise<Uint8Array> {
    const entry = entries.find((entry) => entry.name.replace(/^[^/]*\//, '') === name && entry.size <= size);
    return new Uint8Array((await entry?.arrayBuffer()) ?? new ArrayBuffer(0));
  }
  return {
    tensors: readStateDict(new BufferReader(await bytesOf('data.pkl'))),
    read: ({ key }) => bytesOf(`data/${key}`),
  };
}

async function openPickles(size: number, read: Range): Promise<Contents> {
  const bytes = await read(0, Math.min(size, MOST_PICKLE_BYTES));
  const reader = new BufferReader(bytes);
  if (MAGIC.equals(bytes.subarray(0, MAGIC.length))) reader.skip(MAGIC.length);
  // A version, and the machine that wrote it.
  for (let i = 0; i < 2; i++) unpickle(reader);
  const tensors = readStateDict(reader);
  const storages = new Map(Array.from(tensors.values(), ({ storage }) => [storage.key, storage]));
  const keys = z.array(z.string()).parse(unpickle(reader));
  const starts = new Map<string, number>();
  let at = reader.position;
  for (const key of keys) {
    // Each has its length before it, in eight bytes.
    starts.set(key, at + 8);
    at += 8 + storages.get(key)!.length * storages.get(key)!.width;
  }
  return { tensors, read: ({ key, length, width }) => read(starts.get(key) ?? size, length * width) };
}

/** A tensor may be a view of its storage. Those that came from TensorFlow are often transposed ones. */
function inRowOrder(
  all: Uint8Array,
  { storage: { width }, offset, shape, strides }: TorchTensor,
  entries: number,
): Uint8Array {
  const usual = shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, 1));
  if (usual.join() === strides.join()) return all.subarray(offset * width, (offset + entries) * width);
  const bytes = new Uint8Array(entries * width);
  for (let entry = 0; entry < entries; entry++) {
    let from = offset;
    for (let axis = 0; axis < shape.length; axis++)
      from += (Math.floor(entry / usual[axis]!) % shape[axis]!) * strides[axis]!;
    for (let i = 0; i < width; i++) bytes[entry * width + i] = all[from * width + i]!;
  }
  return bytes;
}
