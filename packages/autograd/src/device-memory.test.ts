import { expect, test } from 'vitest';
import { isOutOfMemory, sharingMemory } from './device-memory.ts';
import type { AnyTensor } from './value.ts';

/** A device whose sessions keep the most memory that they have used. A call needs as much as it has inputs. */
function deviceWith(room: number) {
  const held = new Map<object, number>();
  const open = () => {
    const session = {
      run({ length }: readonly unknown[]) {
        const others = [...held].reduce((total, [other, size]) => total + (other === session ? 0 : size), 0);
        held.set(session, Math.min(room - others, Math.max(length, held.get(session) ?? 0)));
        return others + length > room
          ? Promise.reject(new Error('CUBLAS failure 3: the resource allocation failed'))
          : Promise.resolve([]);
      },
      release: () => Promise.resolve(void held.delete(session)),
    };
    return Promise.resolve(session);
  };
  return { held, open: () => sharingMemory('cuda', open) };
}
const needing = (size: number) => Array<AnyTensor>(size);

test('sessions that do not fit together take turns, and only a call too large for the whole device fails', async () => {
  const { held, open } = deviceWith(10);
  const [training, validation] = [await open(), await open()];
  await expect(training.run(needing(16))).rejects.toSatisfy(isOutOfMemory);
  expect(held.size).toBe(0);
  for (let epoch = 0; epoch < 3; epoch++) {
    await expect(training.run(needing(8))).resolves.toEqual([]);
    await expect(validation.run(needing(5))).resolves.toEqual([]);
  }
  await training.release();
  await validation.release();
  expect(held.size).toBe(0);
});

test.each([
  'CUBLAS_STATUS_ALLOC_FAILED',
  'failed with E_OUTOFMEMORY',
  'Buffer allocation failed',
  'VK_ERROR_OUT_OF_DEVICE_MEMORY',
])('"%s" is running out of memory', (message) => {
  expect(isOutOfMemory(new Error(message))).toBe(true);
});
