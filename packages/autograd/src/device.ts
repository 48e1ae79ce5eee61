import { type Device, UserError } from '@threadwise/contracts';
import { findCudaSetup, type Lack, lackIn, lacksOf } from './cuda.ts';
import { relu } from './ops.ts';
import { openSession } from './session.ts';
import { input } from './value.ts';

export interface ChosenDevice {
  device: Device;
  /** Why "auto" chose it; null if it was asked for by name. */
  reason: string | null;
}

/** Settles "auto". A GPU that was asked for by name and does not work is an error, never a fallback. */
export async function chooseDevice(wanted: Device | 'auto'): Promise<ChosenDevice> {
  if (wanted === 'cpu') return { device: wanted, reason: null };
  const lacks = await whyNot(wanted === 'auto' ? 'cuda' : wanted);
  if (wanted === 'auto') {
    return lacks.length === 0
      ? { device: 'cuda', reason: 'a GPU answered' }
      : { device: 'cpu', reason: lacks[0]!.what };
  }
  if (lacks.length === 0) return { device: wanted, reason: null };
  const lines = lacks.map(({ what, remedy }) => `  - ${what}. ${remedy}`);
  throw new UserError(
    [`device: ${wanted} cannot be used:`, ...lines, 'Or set the device to cpu.'].join('\n'),
  );
}

/** Empty if a session opens on the GPU. Only that decides: `nvidia-smi` may be absent where CUDA works. */
export async function whyNot(device: Exclude<Device, 'cpu'>): Promise<Lack[]> {
  const x = input('float32', [1]);
  try {
    await (await openSession([x], [relu(x)], { device })).release();
    return [];
  } catch (error) {
    const lacks = lacksOf(await findCudaSetup());
    return lacks.length > 0 ? lacks : [lackIn((error as Error).message)];
  }
}

/** The CPU, and each GPU that works. */
export async function usableDevices(): Promise<Device[]> {
  const devices: Device[] = ['cpu'];
  for (let i = 0; (await whyNot(`cuda:${i}`)).length === 0; i++) devices.push(`cuda:${i}`);
  return devices;
}

/** `chooseDevice`, which says why "auto" chose as it did. */
export async function settleDevice(wanted: Device | 'auto', log: (line: string) => void): Promise<Device> {
  const { device, reason } = await chooseDevice(wanted);
  if (reason !== null) log(`using ${device}, since ${reason}`);
  return device;
}
