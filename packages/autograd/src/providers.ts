import type { Device, Precision } from '@threadwise/contracts';
import type { InferenceSession } from 'onnxruntime-node';
import {
  expandedConstants,
  gatheredRows,
  type Rewrite,
  spelledOutLogSoftmax,
  standardOperators,
} from './rewrites.ts';

/** What differs between ONNX Runtime's execution providers. A device is a provider's name, and perhaps a number. */
interface Provider {
  config: (number: number) => InferenceSession.ExecutionProviderConfig;
  /** Padded tokens in a micro-batch: enough rows for its matrix products to run at full speed, with little padding. */
  tokenBudget: { whole: number; adapters: number };
  /** The most numbers in a stack of weights. */
  stackEntries: number;
  /** A device that lacks a precision may imitate it, by rounding around products in fp32. Any other is fp32. */
  precisions: Partial<Record<Precision, 'native' | 'imitated'>>;
  /** Other forms of what it lacks, or does slowly. */
  rewrites: readonly Rewrite[];
  /** Set before the runtime loads, unless the user has set them. */
  environment?: Record<string, string>;
}

const PROVIDERS: Record<Exclude<Device, `${string}:${number}`>, Provider> = {
  cpu: {
    config: () => 'cpu',
    // With no weight's gradient to add up after each micro-batch, smaller ones cost nothing and have less padding.
    tokenBudget: { whole: 1024, adapters: 512 },
    // A weight and its moments then stay in the processor's cache through all of AdamW's passes.
    stackEntries: 0,
    precisions: { int8: 'native', bf16: 'imitated', fp16: 'imitated' },
    rewrites: [],
  },
  cuda: {
    config: (deviceId) => ({ name: 'cuda', deviceId }),
    tokenBudget: { whole: 8192, adapters: 8192 },
    stackEntries: 2 ** 28,
    precisions: { int8: 'imitated', bf16: 'native', fp16: 'native' },
    rewrites: [gatheredRows],
    // From Ampere on, cuBLAS would otherwise round the operands of 32-bit products to 11 significant bits.
    environment: { NVIDIA_TF32_OVERRIDE: '0' },
  },
  webgpu: {
    config: () => 'webgpu',
    tokenBudget: { whole: 2048, adapters: 2048 },
    // Every adapter can bind a buffer of 128 MiB.
    stackEntries: 2 ** 25,
    precisions: { int8: 'imitated' },
    rewrites: [standardOperators, expandedConstants, spelledOutLogSoftmax, gatheredRows],
  },
};

export function providerOf(device: Device) {
  const [name, number = 0] = device.split(':') as [keyof typeof PROVIDERS, string?];
  return { ...PROVIDERS[name], config: PROVIDERS[name].config(Number(number)) };
}
