import { appendFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isUserError, type Progress } from '@threadwise/contracts';
import { findRecord, taskKey, withLock } from '@threadwise/store';
import { type Assignment, carryOut } from '../machine/assignment.ts';
import { beforeExit, Stopped } from '../machine/stopping.ts';
import { isExplained } from '../run/failures.ts';
import type { Observer } from '../run/run.ts';

const PROGRESS_MS = 10_000;

export interface JobAssignment extends Assignment {
  /** The store had a record at submission, so the job is there to replace it. Otherwise a record spares its work. */
  again: boolean;
}

/** What a job tells its driver, one line of JSON each, in a file of the store. */
export type JobEvent =
  | { type: 'progress'; progress: Progress }
  | { type: 'log'; message: string }
  | { type: 'stopped' }
  | { type: 'failed'; message: string; mistake: boolean };

function eventsFile(folder: string, jobId: string): string {
  return join(folder, `${jobId}.jsonl`);
}

/** Whole lines only: the job may be writing the last. */
export async function readEvents(folder: string, jobId: string): Promise<JobEvent[]> {
  const text = await readFile(eventsFile(folder, jobId), 'utf8').catch(() => '');
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line) as JobEvent);
}

/** The body of a job, on its node. It stores its result itself, so no work is lost with the driver. */
export async function serveJob(assignmentFile: string): Promise<void> {
  const { again, ...assignment } = JSON.parse(await readFile(assignmentFile, 'utf8')) as JobAssignment;
  const { SLURM_JOB_ID, SLURM_CPUS_PER_TASK } = process.env;
  const file = eventsFile(dirname(assignmentFile), SLURM_JOB_ID!);
  const send = (event: JobEvent) => appendFileSync(file, `${JSON.stringify(event)}\n`);
  let lastProgress = -Infinity;

  const observer: Pick<Observer, 'log' | 'progress'> = {
    log: (_id, message) => send({ type: 'log', message }),
    progress(_id, progress) {
      if (performance.now() - lastProgress < PROGRESS_MS) return;
      lastProgress = performance.now();
      send({ type: 'progress', progress });
    },
  };

  const { store, job } = assignment;
  const key = taskKey(job.ingredients);
  const make = async () => {
    if (!again && (await findRecord(store, key))) return;
    await carryOut({ ...assignment, threads: Number(SLURM_CPUS_PER_TASK) || undefined }, observer);
  };
  await beforeExit(() =>
    withLock(store, key, make).catch((error: unknown) => {
      if (error instanceof Stopped) send({ type: 'stopped' });
      else if (isExplained(error))
        send({ type: 'failed', message: error.message, mistake: isUserError(error) });
      throw error;
    }),
  );
}
