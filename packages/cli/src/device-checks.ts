import type { CudaSetup } from '@threadwise/autograd';
import type { Device, Precision } from '@threadwise/contracts';
import { takeSampleSteps } from '@threadwise/models';

/** How far losses and logits may lie from those of one CPU thread, which takes an item at a time. */
const TOLERANCES: Record<Precision, number> = { fp32: 1e-4, bf16: 2e-2, fp16: 2e-2, int8: 2e-2 };

export interface Check {
  device: Device;
  precision: Precision;
  passed: boolean;
  difference: number | null;
  error: string | null;
}

/** Trains four steps. The 16-bit precisions are held against fp32, and int8 against the CPU's. */
export async function checkDevice(device: Device, precision: Precision): Promise<Check> {
  const exact = { tokenBudget: 1, precision: precision === 'int8' ? precision : 'fp32' } as const;
  const expected = await takeSampleSteps({ device: 'cpu', threads: 1 }, exact);
  try {
    const found = await takeSampleSteps({ device }, { precision });
    const difference = Math.max(...found.map((value, i) => Math.abs(value - expected[i]!)));
    return { device, precision, passed: difference <= TOLERANCES[precision], difference, error: null };
  } catch (error) {
    return { device, precision, passed: false, difference: null, error: (error as Error).message };
  }
}

export function describeCheck({ device, precision, passed, difference, error }: Check): string {
  const detail =
    error ??
    `largest difference ${difference!.toExponential(0)}, limit ${TOLERANCES[precision].toExponential(0)}`;
  return `${device} ${precision}: ${passed ? 'agrees' : 'FAILED'} (${detail})`;
}

/** GPUs have it from compute capability 8.0 on. Runs may go to any of them. */
export function hasBf16({ capabilities }: Pick<CudaSetup, 'capabilities'>): boolean {
  return capabilities.length > 0 && capabilities.every((capability) => capability >= 8);
}
