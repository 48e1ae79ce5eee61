import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { ENCODER_MODEL } from '@threadwise/contracts';
import type { Pipeline, TaskNode } from '@threadwise/pipeline';
import { readEncoderConfig, readJson } from '@threadwise/tables';
import type { Job } from '../run/bind.ts';
import type { Run } from '../run/run.ts';
import { dearestFit } from './dearest-fit.ts';
import { totalMemory } from './memory.ts';
import { estimateBytes, type Machine, type Need } from './placement.ts';

/** The rest is left to the system and to light tasks. */
const MEMORY_SHARE = 0.8;

let foundGpus: Promise<string[]> | undefined;

/** What this machine has, unless the settings say otherwise. GPUs are looked for only if the task could use one. */
export async function describeMachine(settings: Pipeline['machine'], need: Need): Promise<Machine> {
  const { cores = availableParallelism(), memoryGB, gpus, maxRuns, runThreads } = settings;
  const wantsGpu = need.heavy && need.device !== 'cpu' && need.device !== 'webgpu';
  return {
    cores,
    bytes: memoryGB === undefined ? MEMORY_SHARE * totalMemory() : memoryGB * 1e9,
    gpus: wantsGpu ? (gpus?.map(String) ?? (await (foundGpus ??= findGpus()))) : [],
    maxRuns,
    runThreads,
  };
}

async function findGpus(): Promise<string[]> {
  const { stdout } = await promisify(execFile)('nvidia-smi', ['-L']).catch(() => ({ stdout: '' }));
  return visibleGpus(stdout, process.env.CUDA_VISIBLE_DEVICES);
}

/** From the listing of `nvidia-smi -L`, and CUDA_VISIBLE_DEVICES. */
export function visibleGpus(listing: string, visible: string | undefined): string[] {
  const all = (listing.match(/^GPU \d+:/gm) ?? []).map((_, index) => String(index));
  if (visible === undefined || all.length === 0) return all;
  return visible
    .split(',')
    .map((name) => name.trim())
    .filter((name) => /^(\d+$|GPU-|MIG-)/.test(name));
}

/** The memory of a heavy task. Predicting is given as much as training, which is ample. */
export async function memoryOf(
  { pipeline: { machine }, graph }: Run,
  node: TaskNode,
  job: Job,
): Promise<number> {
  if (machine.runMemoryGB !== undefined) return machine.runMemoryGB * 1e9;
  const inputs = job.inputs as { pretrained: { config: string } } | { model: string };
  const config =
    'pretrained' in inputs
      ? await readEncoderConfig(inputs.pretrained.config)
      : (await readJson(inputs.model, ENCODER_MODEL)).encoder;
  return estimateBytes(config, dearestFit(graph, node)?.settings.train);
}
