import { mkdir, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isUserError } from '@threadwise/contracts';
import { fineTunes, isHeavy, type TaskNode } from '@threadwise/pipeline';
import { produce, taskKey, type TaskRecord } from '@threadwise/store';
import { programOf } from '../programs.ts';
import type { Job } from '../run/bind.ts';
import type { Observer, Run } from '../run/run.ts';
import { checkUnchanged } from '../run/source-digests.ts';
import type { Order } from '../serve.ts';
import { type Launch, runInProcess } from './task-process.ts';

/** All that it takes to run a task, as plain JSON, so that a Slurm job needs neither pipeline file nor graph. */
export interface Assignment extends Launch, Pick<Order, 'device' | 'threads' | 'checkpoint'> {
  store: string;
  job: Job;
}

export function assign(run: Run, node: TaskNode, job: Job): Assignment {
  const { id } = node;
  const { pipeline, programs } = run;
  const { store, checkpointMinutes } = pipeline;
  const key = taskKey(job.ingredients);
  const checkpoint = {
    file: join(store, 'checkpoints', `${key}.safetensors`),
    everySeconds: 60 * checkpointMinutes,
  };
  return {
    id,
    remedy: remedyOf(node),
    program: join(programs.folder, programOf(programs, node).file),
    logFile: join(store, 'logs', `${id.replaceAll('/', '.')}.${key.slice(0, 8)}.log`),
    device: isHeavy(node) ? pipeline.device : undefined,
    checkpoint: fineTunes(node) ? checkpoint : undefined,
    store,
    job,
  };
}

function remedyOf(node: TaskNode): string {
  if (fineTunes(node)) return 'Lower train.tokenBudget, or use a smaller encoder.';
  return `Free some, or use ${isHeavy(node) ? 'a smaller encoder' : 'less data'}.`;
}

/** Runs the task on this machine, into the store. */
export async function carryOut(
  assignment: Assignment,
  observer: Pick<Observer, 'progress' | 'log'>,
): Promise<TaskRecord> {
  const { store, job, device, threads, checkpoint } = assignment;
  if (checkpoint) await mkdir(dirname(checkpoint.file), { recursive: true });
  const checkSources = (hasRun: boolean) =>
    checkUnchanged(store, job.files).catch(async (error: unknown) => {
      // The state may come from other bytes than the key stands for. A file that nothing has read may just be away.
      if (checkpoint && (hasRun || isUserError(error))) await removeCheckpoint(checkpoint.file);
      throw error;
    });
  await checkSources(false);
  const record = await produce(store, job.ingredients, (out) => {
    const order = {
      settings: job.ingredients.settings,
      inputs: job.inputs,
      out,
      device,
      threads,
      checkpoint,
    };
    return runInProcess(assignment, order, observer).finally(() => checkSources(true));
  });
  if (checkpoint) await removeCheckpoint(checkpoint.file);
  return record;
}

/** With the temporary files that runs left when they were killed while saving. */
async function removeCheckpoint(file: string): Promise<void> {
  for (const name of await readdir(dirname(file)))
    if (name.startsWith(basename(file))) await rm(join(dirname(file), name), { force: true });
}

export interface Made {
  record: TaskRecord;
  /** False if another run made it meanwhile. */
  ran: boolean;
}
