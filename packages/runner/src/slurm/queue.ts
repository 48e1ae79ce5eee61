import { realpathSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { digestJson, withLock } from '@threadwise/store';
import pLimit from 'p-limit';
import { beforeExit, type Stopped, stopping } from '../machine/stopping.ts';
import type { Run } from '../run/run.ts';
import { isActive, type QueuedJob, scancel, SlurmBusy, squeue } from './commands.ts';

export type Queue = ReturnType<typeof openQueue>;

/**
 * A run's view of Slurm's queue. A job's name is made of its store and its task's key, so the queue itself is the
 * record of what was submitted: a driver that is killed at any moment leaves nothing to go stale.
 */
export function openQueue({ pipeline: { store, slurm }, observer }: Run) {
  const prefix = `threadwise-${digestJson(realpathSync(store)).slice(0, 8)}-`;
  const wanted = new Set<string>();
  const inTurn = pLimit(1);
  let [answered, warned] = [false, false];
  const refusals = new Set<string>();
  let upcoming: Promise<QueuedJob[]> | undefined;

  const pause = () =>
    setTimeout(1000 * slurm.pollSeconds, undefined, { signal: stopping }).catch(() =>
      stopping.throwIfAborted(),
    );

  /** A controller that has answered once is waited for: days of work must outlast its restart. */
  async function list(): Promise<QueuedJob[]> {
    for (; ; await pause()) {
      try {
        const jobs = (await squeue()).filter(({ name }) => name.startsWith(prefix));
        [answered, warned] = [true, false];
        return jobs;
      } catch (error) {
        stopping.throwIfAborted();
        if (!answered) throw error;
        if (!warned) observer.warn(`${(error as Error).message}\nTrying again until it answers.`);
        warned = true;
      }
    }
  }

  /** A listing that is taken after this call. All who wait share it, so Slurm is asked once however many they are. */
  function next(): Promise<QueuedJob[]> {
    return (upcoming ??= (answered ? pause() : Promise.resolve()).then(() => {
      upcoming = undefined;
      return list();
    }));
  }

  /**
   * The task's job: the one in the queue, or one that `submit` makes once there is room. Null if `isDone` by then.
   * Looking and submitting are one step under a lock, so two drivers neither repeat a job nor pass the cap.
   */
  async function enter(
    key: string,
    isDone: () => Promise<boolean>,
    submit: (name: string) => Promise<string>,
  ): Promise<(QueuedJob & { found: boolean }) | null> {
    const name = prefix + key.slice(0, 16);
    const find = (jobs: QueuedJob[]) => {
      const job = jobs.find((job) => job.name === name && isActive(job));
      return job && { ...job, found: true };
    };
    const attempt = async () => {
      const jobs = await list();
      const found = find(jobs);
      if (found) return found;
      if (await isDone()) return null;
      if (jobs.filter(isActive).length >= slurm.maxJobs) return undefined;
      stopping.throwIfAborted();
      try {
        return { id: await submit(name), name, state: 'PENDING', found: false };
      } catch (error) {
        if (!(error instanceof SlurmBusy)) throw error;
        // A request that timed out may have made a job all the same. The next attempt finds it by its name.
        if (!refusals.has(error.message)) observer.warn(`${error.message}\nTrying again at each poll.`);
        refusals.add(error.message);
        return undefined;
      }
    };
    wanted.add(name);
    return (
      find(await next()) ??
      inTurn(async () => {
        for (; ; await next()) {
          stopping.throwIfAborted();
          const job = await withLock(store, 'slurm', attempt);
          if (job !== undefined) return job;
        }
      })
    );
  }

  let cancelled: Promise<void> | undefined;
  async function cancel(): Promise<void> {
    // In turn, so after a submission that is under way.
    const ids = (await inTurn(squeue))
      .filter((job) => wanted.has(job.name) && isActive(job))
      .map(({ id }) => id);
    if (ids.length === 0) return;
    await scancel(ids);
    observer.warn(`Cancelled Slurm jobs: ${ids.join(', ')}.`);
  }

  /** If the process is stopped during `work`, its jobs are cancelled; but a lost terminal leaves them running. */
  function cancellingOnStop<T>(work: () => Promise<T>): Promise<T> {
    return beforeExit(() =>
      work().finally(async () => {
        if (!stopping.aborted || (stopping.reason as Stopped).signal === 'SIGHUP') return;
        await (cancelled ??= cancel().catch((error: unknown) =>
          observer.warn(`${(error as Error).message}\nJobs named ${prefix}* may still be running.`),
        ));
      }),
    );
  }

  return { next, enter, cancellingOnStop };
}
