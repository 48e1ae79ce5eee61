/** Whether `device: auto` takes WebGPU. */
import { existsSync } from 'node:fs';
import type { TaskNode } from '@threadwise/pipeline';
import type { Run } from '../run/run.ts';
import { dearestFit } from './dearest-fit.ts';
import { remember, remembered, tryDevice } from './device-trials.ts';

/** Runs of one thread each, side by side, get more from the cores than the one run that is timed. */
const LEAST_SPEED_UP = 2;
/** Between the losses of the two devices. */
const TOLERANCE = 2e-2;
export interface Timing {
  seconds: number;
  /** Of all the process's threads. */
  cpuSeconds: number;
  losses: number[];
}

export interface WebgpuVerdict {
  faster: boolean;
  reason: string;
}

/** The runtime does not say which adapter it took. A software one shows by the processor's time that it uses. */
export function judgeWebgpu({ cpu, webgpu }: Record<'cpu' | 'webgpu', Timing>): WebgpuVerdict {
  if (!cpu.losses.every((loss, i) => Math.abs(loss - webgpu.losses[i]!) < TOLERANCE))
    return { faster: false, reason: 'its losses differ from those of the CPU' };
  if (webgpu.cpuSeconds >= cpu.cpuSeconds)
    return {
      faster: false,
      reason: 'it keeps the processor busier than the CPU provider does, as a software adapter would',
    };
  const ratio = cpu.seconds / webgpu.seconds;
  return { faster: ratio >= LEAST_SPEED_UP, reason: `it is ${ratio.toFixed(1)} times as fast as the CPU` };
}

/** `programs` is the build's folder. */
export async function timeWebgpu(programs: string): Promise<WebgpuVerdict> {
  const timings = (await tryDevice(programs, 'webgpu')) as Parameters<typeof judgeWebgpu>[0] | null;
  return remember(
    'webgpu',
    timings ? judgeWebgpu(timings) : { faster: false, reason: 'it did not finish a short timing' },
  );
}

/** Only for adapters: a loop's state goes through the host at each step, which nothing else can afford. */
export async function suitsWebgpu({ graph, programs, pipeline }: Run, node: TaskNode): Promise<boolean> {
  if (!dearestFit(graph, node)?.settings.train.adapterRank || !mayHaveGpu()) return false;
  return (await remembered(pipeline.store, 'webgpu', () => timeWebgpu(programs.folder))).faster;
}

/** Spares a server without a GPU the start of a process. */
function mayHaveGpu(): boolean {
  return (
    process.platform !== 'linux' ||
    ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some((path) => existsSync(path))
  );
}
