/**
 * The pickle of a PyTorch state dict, read as data. A pickle can ask for any Python function to be called. Here it gets
 * only the few that describe tensors, which are ours, and any other name ends the reading.
 */
import { type BufferReader, Parser } from 'pickleparser';
import * as z from 'zod';

const STORAGES = new Map([
  ['FloatStorage', { dtype: 'F32', width: 4 }],
  ['HalfStorage', { dtype: 'F16', width: 2 }],
  ['BFloat16Storage', { dtype: 'BF16', width: 2 }],
  ['DoubleStorage', { dtype: 'F64', width: 8 }],
  ['LongStorage', { dtype: 'I64', width: 8 }],
  ['IntStorage', { dtype: 'I32', width: 4 }],
  ['ByteStorage', { dtype: 'U8', width: 1 }],
  ['BoolStorage', { dtype: 'BOOL', width: 1 }],
]);

const count = z.int().nonnegative();
const storageSchema = z.object({ dtype: z.string(), width: count, key: z.string(), length: count });
const tensorSchema = z.object({
  storage: storageSchema,
  offset: count,
  shape: z.array(count),
  strides: z.array(count),
});

export type Storage = z.infer<typeof storageSchema>;
export type TorchTensor = z.infer<typeof tensorSchema>;

export class ForeignName extends Error {}

const FUNCTIONS = new Map<string, (...given: unknown[]) => unknown>([
  ['collections.OrderedDict', () => new Map()],
  [
    'torch._utils._rebuild_tensor_v2',
    (storage, offset, shape, strides) => ({ storage, offset, shape, strides }),
  ],
  ['torch._utils._rebuild_parameter', (tensor) => tensor],
]);

/** Reads one pickle, and leaves the reader after it. */
export function unpickle(reader: BufferReader): unknown {
  return new Parser({
    unpicklingTypeOfDictionary: 'Map',
    nameResolver: {
      resolve(module, name) {
        const storage = module === 'torch' && STORAGES.get(name);
        const known = storage ? () => storage : FUNCTIONS.get(`${module}.${name}`);
        if (!known) throw new ForeignName(`${module}.${name}`);
        // A new function each time, since a pickle can set properties on what it is given.
        return (...given: unknown[]) => known(...given);
      },
    },
    persistentResolver: {
      resolve(id: unknown) {
        const [, type, key, , length] = id as [string, () => object, string, string, number];
        return { ...type(), key, length };
      },
    },
  }).read(reader);
}

export function readStateDict(reader: BufferReader): Map<string, TorchTensor> {
  return z.map(z.string(), tensorSchema).parse(unpickle(reader));
}
