/** Whether `device: auto` takes WebGPU. */
import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cacheFolder } from '@threadwise/hub';
import type { TaskNode } from '@threadwise/pipeline';
import { replaceText, withLock } from '@threadwise/store';
import type { Run } from '../run/run.ts';
import { dearestFit } from './dearest-fit.ts';

/** Runs of one thread each, side by side, get more from the cores than the one run that is timed. */
const LEAST_SPEED_UP = 2;
/** Between the losses of the two devices. */
const TOLERANCE = 2e-2;
const MOST_TIMING_MS = 60_000;
/** So that the tasks of a study agree, and a new driver is still noticed. */
const REMEMBERED_MS = 24 * 3600 * 1000;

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

/** In a process of its own, so that a driver which crashes or hangs costs only the choice. `folder` holds the programs. */
export async function timeWebgpu(folder: string): Promise<WebgpuVerdict> {
  const verdict = await promisify(execFile)(
    process.execPath,
    [...process.execArgv, join(folder, 'time-devices.js')],
    {
      timeout: MOST_TIMING_MS,
      killSignal: 'SIGKILL',
    },
  ).then(
    ({ stdout }) => judgeWebgpu(JSON.parse(stdout) as Record<'cpu' | 'webgpu', Timing>),
    () => ({ faster: false, reason: 'it did not finish a short timing' }),
  );
  await replaceText(verdictFile(), JSON.stringify(verdict)).catch(() => undefined);
  return verdict;
}

let found: Promise<WebgpuVerdict> | undefined;

/** Never for training every weight: a loop's state goes through the host at each step, which only adapters can afford. */
export async function suitsWebgpu({ graph, programs, pipeline }: Run, node: TaskNode): Promise<boolean> {
  const fit = dearestFit(graph, node);
  if ((fit && !fit.settings.train.adapterRank) || !mayHaveGpu()) return false;
  // Under a lock, so that tasks which start together neither time it twice nor spoil the timing.
  found ??= withLock(
    pipeline.store,
    'webgpu',
    async () => (await remembered()) ?? timeWebgpu(programs.folder),
    () => undefined,
  );
  return (await found).faster;
}

/** Spares a server without a GPU the start of a process. */
function mayHaveGpu(): boolean {
  return (
    process.platform !== 'linux' ||
    ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some((path) => existsSync(path))
  );
}

async function remembered(): Promise<WebgpuVerdict | undefined> {
  const written = statSync(verdictFile(), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - written < REMEMBERED_MS
    ? (JSON.parse(await readFile(verdictFile(), 'utf8')) as WebgpuVerdict)
    : undefined;
}

/** Machines may share a home folder. */
const verdictFile = () => join(cacheFolder(), `webgpu-on-${hostname()}.json`);
