import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { readSafetensors, type StoredTensor, writeSafetensors } from './safetensors.ts';

const TENSORS = new Map<string, StoredTensor>([
  ['a', { shape: [2, 2], data: Float32Array.of(9, 1, -2.5, 3e-9, 4).subarray(1) }],
  ['none', { shape: [0], data: new Float32Array() }],
  ['b', { shape: [1], data: Int32Array.of(-7) }],
]);

async function fileOf(bytes: Uint8Array | string): Promise<string> {
  const path = join(scratchFolder(), 'model.safetensors');
  await writeFile(path, bytes);
  return path;
}

test('tensors come back as written', async () => {
  const path = await fileOf('');
  await writeSafetensors(path, TENSORS);
  expect(await readSafetensors(path)).toEqual(TENSORS);
});

test.each([
  ['F16', [0x3c00, 0xc100, 0x0001, 0x7bff], [1, -2.5, 2 ** -24, 65504]],
  ['BF16', [0x3f80, 0xc020, 0x0000, 0x4780], [1, -2.5, 0, 65536]],
])('%s is widened', async (dtype, bits, values) => {
  const header = Buffer.from(JSON.stringify({ x: { dtype, shape: [4], data_offsets: [0, 8] } }));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  const path = await fileOf(Buffer.concat([length, header, Buffer.from(Uint16Array.from(bits).buffer)]));
  expect([...(await readSafetensors(path)).get('x')!.data]).toEqual(values);
});

test('a file that was cut off, and a Git LFS pointer, are refused', async () => {
  const whole = await fileOf('');
  await writeSafetensors(whole, TENSORS);
  for (const bytes of [
    (await readFile(whole)).subarray(0, -2),
    'version https://git-lfs.github.com/spec/v1',
    '',
  ]) {
    await expect(readSafetensors(await fileOf(bytes))).rejects.toThrow('is not a whole safetensors file');
  }
});
