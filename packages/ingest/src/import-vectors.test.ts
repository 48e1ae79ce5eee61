import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { POOL_IDS, SILENT, UserError } from '@threadwise/contracts';
import { readVectors, writeParquet } from '@threadwise/tables';
import { dump } from 'npyjs';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../../../test/support/checkout.ts';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { importVectors } from './import-vectors.ts';

const BIG = '9007199254740993';
const IDS = `id,note\n7,a\n${BIG},b\n3,c\n`;
const saved = (name: string) => readFileSync(join(CHECKOUT, 'test/reference/vectors', name));
const npy = (numbers: number[], shape: number[]) => new Uint8Array(dump(Float32Array.from(numbers), shape));

async function imported(bytes: Uint8Array, ids?: string): Promise<number[][][]> {
  const folder = scratchFolder();
  const [vectors, table] = [join(folder, 'vectors'), join(folder, 'ids')];
  const items = { development: join(folder, 'development'), test: join(folder, 'test') };
  writeFileSync(vectors, bytes);
  writeFileSync(table, ids ?? '');
  await writeParquet(items.development, POOL_IDS, [{ id: BIG }, { id: '7' }]);
  await writeParquet(items.test, POOL_IDS, [{ id: '3' }]);
  await importVectors({}, { vectors, items, ...(ids && { ids: table }) }, folder, SILENT);
  const read = async (part: string) =>
    (await readVectors(join(folder, `${part}.arrow`))).map((row) => [...row]);
  return [await read('development'), await read('test')];
}

const EXPECTED = [
  [
    [0.5, -4],
    [1, 2],
  ],
  [[5, 6]],
];

test.each(['float16.npy', 'float32.npy', 'float64.npy', 'fortran.npy', 'number-ids.parquet', 'zstd.parquet'])(
  "%s gives each item its vector, in the pool's order",
  async (name) => {
    expect(await imported(saved(name), name.endsWith('.npy') ? IDS : undefined)).toEqual(EXPECTED);
  },
);

test('a row of no item is not looked at, and an id may repeat with its vector', async () => {
  const rows = npy([1, 2, 0.5, -4, 5, 6, NaN, NaN, 1, 2], [5, 2]);
  expect(await imported(rows, `${IDS}context,d\n7,e\n`)).toEqual(EXPECTED);
});

test.each([
  ['no ids', saved('float32.npy'), undefined, 'Set vectors.ids'],
  ['ids beside Parquet', saved('zstd.parquet'), IDS, 'Remove vectors.ids'],
  ['too many ids', saved('float32.npy'), `${IDS}8,d\n`, 'has 3 rows, and'],
  ['a missing item', saved('float32.npy'), IDS.replace('7,', '8,'), 'no vector for 1 of the 3 items: "7"'],
  [
    'two vectors for an id',
    saved('float32.npy'),
    IDS.replace('3,c', '7,c'),
    'row 3: the vector of "7" differs',
  ],
  ['NaN', npy([1, 2, 3, NaN, 5, 6], [3, 2]), IDS, `row 2: the vector of "${BIG}" is empty, or holds`],
  ['a vector for each token', npy([1, 2, 3, 4, 5, 6], [3, 1, 2]), IDS, 'the shape (3, 1, 2), not a matrix'],
  ['a cut file', saved('float32.npy').subarray(0, -4), IDS, 'is cut short'],
  ['big-endian floats', saved('big-endian.npy'), IDS, 'cannot be read'],
  ['pickled lists', saved('objects.npy'), IDS, 'numpy.stack'],
  ['uneven lengths', saved('ragged.parquet'), undefined, 'has 1 numbers, and those before it have 2'],
  [
    'another column',
    saved('other-column.parquet'),
    undefined,
    'row 1: it needs a column id, and a column vector',
  ],
  ['an empty file', new Uint8Array(), IDS, 'neither .npy nor Parquet'],
])('%s is refused', async (_, bytes, ids, message) => {
  const refusal = imported(bytes, ids);
  await expect(refusal).rejects.toThrow(UserError);
  await expect(refusal).rejects.toThrow(message);
});
