import { type Device, UserError } from '@threadwise/contracts';
import { reduce } from './arithmetic.ts';
import { describeLack, findCudaSetup, type Lack, lackIn, lacksOf } from './cuda.ts';
import { add, matmul } from './ops.ts';
import { openSession } from './session.ts';
import { input } from './value.ts';

export interface ChosenDevice {
  device: Device;
  /** Why "auto" chose it; null if it was asked for by name. */
  reason: string | null;
}

/** Settles "auto" between CUDA and the CPU. A GPU that was asked for by name and does not work is an error, never a fallback. */
export async function chooseDevice(wanted: Device | 'auto'): Promise<ChosenDevice> {
  if (wanted === 'cpu') return { device: wanted, reason: null };
  const lacks = await whyNot(wanted === 'auto' ? 'cuda' : wanted);
  if (wanted === 'auto') {
    return lacks.length === 0
      ? { device: 'cuda', reason: 'a GPU answered' }
      : { device: 'cpu', reason: lacks[0]!.what };
  }
  if (lacks.length === 0) return { device: wanted, reason: null };
  const lines = lacks.map((lack) => `  - ${describeLack(lack)}`);
  throw new UserError(
    [`device: ${wanted} cannot be used:`, ...lines, 'Or set the device to cpu.'].join('\n'),
  );
}

/** Empty if the GPU does real work. Only that decides: `nvidia-smi` may be absent where CUDA works. */
export async function whyNot(device: Exclude<Device, 'cpu'>): Promise<Lack[]> {
  try {
    await probe(device);
    return [];
  } catch (error) {
    const { message } = error as Error;
    if (device === 'webgpu') return [webgpuLack(message)];
    const lacks = lacksOf(await findCudaSetup());
    return lacks.length > 0 ? lacks : [lackIn(message)];
  }
}

/** A session opens without the libraries that its kernels load later. This needs a product's, and a reduction's. */
async function probe(device: Device): Promise<void> {
  const x = input('float32', [2, 2]);
  const product = matmul(x, x);
  const session = await openSession([x], [add(reduce('SumSquare', product), reduce('Max', product))], {
    device,
  });
  const [y] = await session
    .run([{ data: Float32Array.of(1, 2, 3, 4), shape: [2, 2] }])
    .finally(session.release);
  const expected = [7 ** 2 + 10 ** 2 + 10, 15 ** 2 + 22 ** 2 + 22];
  if (!expected.every((value, i) => Math.abs(value - y!.data[i]!) < 0.01))
    throw new Error(`it computed ${y!.data.join(' and ')} in place of ${expected.join(' and ')}`);
}

function webgpuLack(error: string): Lack {
  return {
    what: error.includes('Failed to get a WebGPU adapter')
      ? 'WebGPU found no adapter'
      : `the WebGPU provider failed (${error.trim().split('\n')[0]!})`,
    remedy: "Update the GPU's driver. Linux needs its Vulkan driver, and libvulkan.",
  };
}

/** The CPU, and each GPU that works. */
export async function usableDevices(): Promise<Device[]> {
  const devices: Device[] = ['cpu'];
  for (let i = 0; (await whyNot(`cuda:${i}`)).length === 0; i++) devices.push(`cuda:${i}`);
  return (await whyNot('webgpu')).length === 0 ? [...devices, 'webgpu'] : devices;
}

/** `chooseDevice`, which says why "auto" chose as it did. */
export async function settleDevice(wanted: Device | 'auto', log: (line: string) => void): Promise<Device> {
  const { device, reason } = await chooseDevice(wanted);
  if (reason !== null) log(`using ${device}, since ${reason}`);
  return device;
}
