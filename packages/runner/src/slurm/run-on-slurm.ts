import { statSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '@threadwise/contracts';
import { findRecord, replaceText, taskKey, type TaskRecord } from '@threadwise/store';
import type { Assignment, Made } from '../machine/assignment.ts';
import { failureMessage, TaskCrash } from '../run/failures.ts';
import type { Run } from '../run/run.ts';
import { isActive, type QueuedJob, sbatch } from './commands.ts';
import { type JobAssignment, type JobEvent, readEvents } from './job.ts';
import { openQueue, type Queue } from './queue.ts';
import { jobScript, sbatchArguments } from './submission.ts';
import { whyGiveUp } from './verdict.ts';

/** NFS can hide a file that another machine wrote for a minute. */
const VISIBLE_MS = 90_000;

const queues = new WeakMap<Run, Queue>();

/** Has jobs run a task until its result is stored. `bytes` is its estimated memory. */
export function runOnSlurm(
  run: Run,
  assignment: Assignment,
  bytes: number,
  stored: () => Promise<TaskRecord | undefined>,
): Promise<Made> {
  const { id, store, logFile, checkpoint } = assignment;
  const { observer, pipeline, programs } = run;
  const queue = queues.get(run) ?? openQueue(run);
  queues.set(run, queue);
  const key = taskKey(assignment.job.ingredients);
  const folder = join(store, 'jobs', key);
  const savedAt = () => checkpoint && statSync(checkpoint.file, { throwIfNoEntry: false })?.mtimeMs;

  const submit = async (name: string) => {
    const [file, script] = [join(folder, 'assignment.json'), join(folder, 'job.sh')];
    const command = ['node', join(programs.folder, 'slurm-job.js'), file];
    const told: JobAssignment = { ...assignment, again: (await findRecord(store, key)) !== undefined };
    await replaceText(file, JSON.stringify(told));
    await writeFile(script, jobScript(pipeline.slurm.setup, command));
    await mkdir(dirname(logFile), { recursive: true });
    return sbatch(sbatchArguments(pipeline.slurm, { name, logFile, bytes }), script);
  };

  /** Passes on what the job says, until it has ended. */
  const follow = async (job: QueuedJob) => {
    let events: JobEvent[] = [];
    for (;;) {
      const now = (await queue.next()).find((other) => other.id === job.id);
      const fresh = (await readEvents(folder, job.id)).slice(events.length);
      events = events.concat(fresh);
      for (const event of fresh) if (event.type === 'log') observer.log(id, event.message);
      const latest = fresh.findLast((event) => event.type === 'progress');
      if (latest) observer.progress(id, latest.progress);
      if (!now || !isActive(now)) return { state: now?.state, last: events.at(-1) };
    }
  };

  const result = async (state: string | undefined) => {
    if (state !== 'COMPLETED') return stored();
    for (const deadline = Date.now() + VISIBLE_MS; ; await queue.next()) {
      const record = await findRecord(store, key);
      if (record || Date.now() >= deadline) return record;
    }
  };

  return queue.cancellingOnStop(async () => {
    for (let jobs = 0, fruitless = 0; ; jobs++) {
      const job = await queue.enter(key, async () => (await stored()) !== undefined, submit);
      if (!job) return { record: (await stored())!, ran: false };
      if (jobs === 0) observer.started(id);
      observer.log(id, `${job.found ? 'picked up' : 'submitted as'} Slurm job ${job.id}`);
      const before = savedAt();
      const { state, last } = await follow(job);
      const record = await result(state);
      if (record) {
        await rm(folder, { recursive: true, force: true });
        return { record, ran: true };
      }
      if (last?.type === 'failed' && state !== 'OUT_OF_MEMORY')
        throw last.mistake ? new UserError(last.message) : new TaskCrash(last.message);
      fruitless = savedAt() === before ? fruitless + 1 : 0;
      const reason = whyGiveUp({ state, last, foundEnding: job.state === 'COMPLETING', fruitless });
      if (reason !== null) throw new TaskCrash(failureMessage(id, reason, logFile));
      observer.log(id, `Slurm job ${job.id} was stopped before the end`);
    }
  });
}
