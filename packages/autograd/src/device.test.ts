import { existsSync } from 'node:fs';
import { isUserError } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { findCudaSetup, lackIn, lacksOf } from './cuda.ts';
import { chooseDevice, usableDevices } from './device.ts';

const READY = {
  platform: 'linux/x64',
  gpus: ['NVIDIA A40, 46068 MiB, 550.54'],
  provider: { installed: true, installCommand: 'fetch-it' },
};

test.each([
  [{}, []],
  [{ platform: 'darwin/arm64', gpus: null }, [/no CUDA provider for darwin\/arm64.* Linux/]],
  [{ provider: { ...READY.provider, installed: false } }, [/not installed.*fetch-it/]],
  [{ gpus: null, provider: { ...READY.provider, installed: false } }, [/no NVIDIA GPU.*driver/, /fetch-it/]],
])('a machine with %j lacks what is said, with a remedy', (change, expected) => {
  const said = lacksOf({ ...READY, ...change }).map(({ what, remedy }) => `${what}. ${remedy}`);
  expect(said).toHaveLength(expected.length);
  for (const [i, pattern] of expected.entries()) expect(said[i]).toMatch(pattern);
});

test('a library that the loader missed is named', () => {
  const error =
    'Failed to load library libonnxruntime_providers_cuda.so with error: libcublasLt.so.13: cannot open shared object file: No such file or directory';
  expect(lackIn(error).what).toBe('the CUDA provider needs libcublasLt.so.13, which was not found');
});

test('the command that fetches the provider names a script that exists', async () => {
  expect(existsSync((await findCudaSetup()).provider.installCommand.split(' node ')[1]!)).toBe(true);
});

test('auto takes a GPU if one works and says why, and a GPU asked for by name never falls back', async () => {
  const devices = await usableDevices();
  const { device, reason } = await chooseDevice('auto');
  expect(device).toBe(devices.length > 1 ? 'cuda' : 'cpu');
  expect(reason).toMatch(/GPU|CUDA/);

  const error = await chooseDevice(`cuda:${devices.length - 1}`).catch((error: unknown) => error);
  expect(isUserError(error)).toBe(true);
  expect(String(error)).toMatch(/cannot be used:\n {2}- .+\nOr set the device to cpu/s);
});
