import { availableParallelism, cpus, totalmem } from 'node:os';
import { findCudaSetup, usableDevices, whyNot } from '@threadwise/autograd';
import type { Device } from '@threadwise/contracts';
import { takeSampleSteps } from '@threadwise/models';
import { printResult } from './display.ts';

type Precision = 'fp32' | 'fp16';

/** How far losses and logits may lie from those of one CPU thread in fp32. */
const TOLERANCES: Record<Precision, number> = { fp32: 1e-4, fp16: 2e-2 };

/** Exits with 1 if a device trains wrongly, or if there is a GPU that cannot be used. */
export async function doctor(options: { json?: boolean }): Promise<void> {
  const machine = {
    node: process.versions.node,
    cpu: cpus()[0]?.model.trim() ?? 'unknown',
    cores: availableParallelism(),
    memoryGB: Math.round(totalmem() / 1e9),
  };
  const { gpus, provider } = await findCudaSetup();
  const cuda = { gpus: gpus ?? [], providerInstalled: provider.installed, lacks: await whyNot('cuda') };
  const hasCuda = cuda.lacks.length === 0;
  const devices: Device[] = hasCuda ? await usableDevices() : ['cpu'];
  const auto = hasCuda ? 'cuda' : 'cpu';

  const expected = await takeSampleSteps({ device: 'cpu', threads: 1 }, { tokenBudget: 1 });
  const checks = [];
  for (const device of devices) {
    const precisions: Precision[] = device === 'cpu' ? ['fp32'] : ['fp32', 'fp16'];
    for (const precision of precisions) checks.push(await check(device, precision, expected));
  }

  const lines = [
    `Node ${machine.node}; ${machine.cpu}, ${machine.cores} cores; ${machine.memoryGB} GB of memory`,
    ...cuda.gpus.map((gpu, i) => `GPU ${i} (name, memory, driver): ${gpu}`),
    hasCuda ? 'CUDA can be used.' : 'CUDA cannot be used:',
    ...cuda.lacks.map(({ what, remedy }) => `  - ${what}. ${remedy}`),
    `device: auto chooses ${auto}.`,
    'Four training steps, against one CPU thread that takes an item at a time:',
    ...checks.map(describe),
  ];
  await printResult(options.json ? JSON.stringify({ machine, cuda, auto, checks }) : lines.join('\n'));
  if (checks.some(({ passed }) => !passed) || (cuda.gpus.length > 0 && !hasCuda)) process.exitCode = 1;
}

async function check(device: Device, precision: Precision, expected: number[]) {
  try {
    const found = await takeSampleSteps({ device }, { precision });
    const difference = Math.max(...found.map((value, i) => Math.abs(value - expected[i]!)));
    return { device, precision, passed: difference <= TOLERANCES[precision], difference, error: null };
  } catch (error) {
    return { device, precision, passed: false, difference: null, error: (error as Error).message };
  }
}

function describe({
  device,
  precision,
  passed,
  difference,
  error,
}: Awaited<ReturnType<typeof check>>): string {
  const detail =
    error ??
    `largest difference ${difference.toExponential(0)}, limit ${TOLERANCES[precision].toExponential(0)}`;
  return `  ${device} ${precision}: ${passed ? 'agrees' : 'FAILED'} (${detail})`;
}
