import { isUserError } from '@threadwise/contracts';
import { expect, test, vi } from 'vitest';
import { relu } from './ops.ts';
import { openSession } from './session.ts';
import { input } from './value.ts';

vi.mock('onnxruntime-node', () => {
  throw new Error('There is no binding for this machine.');
});

test('a machine on which ONNX Runtime does not load is told what it needs', async () => {
  const x = input('float32', [1]);
  const error = await openSession([x], [relu(x)], { device: 'cpu' }).catch((error: unknown) => error);
  expect(isUserError(error)).toBe(true);
  expect(String(error)).toMatch(/does not load on this machine.*glibc 2\.28.*Apple silicon/s);
});
