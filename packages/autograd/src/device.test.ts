import { isUserError } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { type CudaSetup, lackIn, lacksOf } from './cuda.ts';
import { chooseDevice, usableDevices } from './device.ts';

const READY: CudaSetup = {
  platform: 'linux/x64',
  gpus: ['NVIDIA A40, 46068 MiB, 580.65'],
  capabilities: [8.6],
  providerInstalled: true,
  missingLibraries: [],
};

test.each<[Partial<CudaSetup>, RegExp[]]>([
  [{}, []],
  [{ capabilities: [7.0, 12.0] }, []],
  [{ platform: 'darwin/arm64', gpus: null }, [/no CUDA provider for darwin\/arm64.* webgpu/]],
  [{ providerInstalled: false }, [/not installed.*get-cuda/]],
  [{ gpus: null, providerInstalled: false }, [/no NVIDIA GPU.*driver/, /get-cuda/]],
  [{ gpus: ['Tesla V100, 32768 MiB, 580.65'], capabilities: [7.0] }, [/not support Tesla V100, .* 7\.0/]],
  [{ gpus: ['NVIDIA B200, 183359 MiB, 580.65'], capabilities: [10.0] }, [/not support NVIDIA B200/]],
  [{ missingLibraries: ['libcublas.so.13'] }, [/cannot find libcublas\.so\.13.*LD_LIBRARY_PATH/]],
])('a machine with %j lacks what is said, with a remedy', (change, expected) => {
  const said = lacksOf({ ...READY, ...change }).map(({ what, remedy }) => `${what}. ${remedy}`);
  expect(said).toHaveLength(expected.length);
  for (const [i, pattern] of expected.entries()) expect(said[i]).toMatch(pattern);
});

test('cuDNN is named from the error of the first kernel that needs it', () => {
  const error =
    "Non-zero status code returned while running ReduceMax node. Name:'v2' Status Message: cuDNN is unavailable for CUDA Execution Provider: dlopen failed for libcudnn.so";
  expect(lackIn(error).what).toBe('the CUDA provider cannot find libcudnn.so.9');
});

test('auto takes CUDA if it works and says why, and a GPU asked for by name never falls back', async () => {
  const gpus = (await usableDevices()).filter((device) => device.startsWith('cuda'));
  const { device, reason } = await chooseDevice('auto');
  expect(device).toBe(gpus.length > 0 ? 'cuda' : 'cpu');
  expect(reason).toMatch(/GPU|CUDA/);

  const error = await chooseDevice(`cuda:${gpus.length}`).catch((error: unknown) => error);
  expect(isUserError(error)).toBe(true);
  expect(String(error)).toMatch(/cannot be used:\n {2}- .+\nOr set the device to cpu/s);
});
