import { availableParallelism, cpus, totalmem } from 'node:os';
import { describeLack, findCudaSetup, type Lack, usableDevices, whyNot } from '@threadwise/autograd';
import type { Precision } from '@threadwise/contracts';
import { timeWebgpu } from '@threadwise/runner';
import { checkDevice, describeCheck, hasBf16 } from './device-checks.ts';
import { printResult } from './display.ts';

/** Exits with 1 if a device trains wrongly, or if there is an NVIDIA GPU that cannot be used. */
export async function doctor(options: { json?: boolean }): Promise<void> {
  const machine = {
    node: process.versions.node,
    cpu: cpus()[0]?.model.trim() ?? 'unknown',
    cores: availableParallelism(),
    memoryGB: Math.round(totalmem() / 1e9),
  };
  const setup = await findCudaSetup();
  const cuda = {
    gpus: setup.gpus ?? [],
    providerInstalled: setup.providerInstalled,
    lacks: await whyNot('cuda'),
  };
  const lacks = await whyNot('webgpu');
  const webgpu = { lacks, timing: lacks.length === 0 ? await timeWebgpu(import.meta.dirname) : null };
  const hasCuda = cuda.lacks.length === 0;
  const auto = hasCuda ? 'cuda' : webgpu.timing?.faster ? 'webgpu' : 'cpu';

  const precisions: Record<string, Precision[]> = {
    cpu: ['fp32'],
    cuda: ['fp32', ...(hasBf16(setup) ? (['bf16'] as const) : []), 'fp16', 'int8'],
    webgpu: ['fp32', 'int8'],
  };
  const checks = [];
  for (const device of await usableDevices())
    for (const precision of precisions[device.split(':')[0]!]!)
      checks.push(await checkDevice(device, precision));

  const lines = [
    `Node ${machine.node}; ${machine.cpu}, ${machine.cores} cores; ${machine.memoryGB} GB of memory`,
    ...cuda.gpus.map((gpu, i) => `GPU ${i} (name, memory, driver): ${gpu}`),
    ...describeUse('CUDA', cuda.lacks),
    ...describeUse('WebGPU', webgpu.lacks),
    ...(webgpu.timing ? [`  In a short timing, ${webgpu.timing.reason}.`] : []),
    `device: auto chooses ${auto}${auto === 'webgpu' ? ' for adapters, and cpu to train every weight' : ''}.`,
    'Four training steps, against one CPU thread that takes an item at a time:',
    ...checks.map((check) => `  ${describeCheck(check)}`),
  ];
  await printResult(
    options.json ? JSON.stringify({ machine, cuda, webgpu, auto, checks }) : lines.join('\n'),
  );
  if (checks.some(({ passed }) => !passed) || (cuda.gpus.length > 0 && !hasCuda)) process.exitCode = 1;
}

function describeUse(name: string, lacks: Lack[]): string[] {
  if (lacks.length === 0) return [`${name} can be used.`];
  return [`${name} cannot be used:`, ...lacks.map((lack) => `  - ${describeLack(lack)}`)];
}
