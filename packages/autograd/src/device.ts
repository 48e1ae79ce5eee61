import { type Device, UserError } from '@threadwise/contracts';
import { relu } from './ops.ts';
import { openSession } from './session.ts';
import { input } from './value.ts';

const INSTALL_CUDA = 'ONNXRUNTIME_NODE_INSTALL=cuda12 node node_modules/onnxruntime-node/script/install.js';

/** Settles "auto". A GPU that was asked for by name and does not work is an error, never a fallback. */
export async function chooseDevice(wanted: Device | 'auto'): Promise<Device> {
  if (wanted === 'cpu') return wanted;
  const device = wanted === 'auto' ? 'cuda' : wanted;
  const x = input('float32', [1]);
  try {
    await (await openSession([x], [relu(x)], { device })).release();
    return device;
  } catch (error) {
    if (wanted === 'auto') return 'cpu';
    throw new UserError(
      `device: ${wanted} cannot be used: ${(error as Error).message.trim()}\n` +
        `It needs an NVIDIA driver, CUDA, cuDNN and ONNX Runtime's CUDA provider, which this fetches:\n` +
        `  ${INSTALL_CUDA}\nOr set device: cpu.`,
    );
  }
}
