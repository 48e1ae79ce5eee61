import type { Device } from '@threadwise/contracts';
import type { InferenceSession } from 'onnxruntime-node';

/** What differs between ONNX Runtime's execution providers. A device is a provider's name, and perhaps a number. */
interface Provider {
  config: (number: number) => InferenceSession.ExecutionProviderConfig;
  /** Padded tokens in a micro-batch: enough rows for its matrix products to run at full speed, with little padding. */
  tokenBudget: number;
  /** Whether it multiplies in 16 bits. */
  hasHalf: boolean;
  /** Set before the runtime loads, unless the user has set them. */
  environment?: Record<string, string>;
}

const PROVIDERS: Record<Exclude<Device, `${string}:${number}`>, Provider> = {
  cpu: { config: () => 'cpu', tokenBudget: 1024, hasHalf: false },
  cuda: {
    config: (deviceId) => ({ name: 'cuda', deviceId }),
    tokenBudget: 8192,
    hasHalf: true,
    // From Ampere on, cuBLAS would otherwise round the operands of 32-bit products to 11 significant bits.
    environment: { NVIDIA_TF32_OVERRIDE: '0' },
  },
};

export function providerOf(device: Device) {
  const [name, number = 0] = device.split(':') as [keyof typeof PROVIDERS, string?];
  return { ...PROVIDERS[name], config: PROVIDERS[name].config(Number(number)) };
}
