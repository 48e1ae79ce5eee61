import { fetchRecord, findRecord, type Origin, taskKey, type TaskRecord } from '@threadwise/store';
import type { Job } from '../run/bind.ts';
import type { Run } from '../run/run.ts';
import { askRemote } from './run-remote.ts';
import { hasKnownOutputs, isShared } from './shared-outputs.ts';

/** Where a task's result is to be had. It downloads no blob, so the outputs of a remote's record cannot be read. */
export async function lookUp(
  run: Run,
  job: Job,
): Promise<{ record: TaskRecord; from: 'store' | 'remote' } | undefined> {
  const stored = await findRecord(run.pipeline.store, taskKey(job.ingredients));
  if (stored) return { record: stored, from: 'store' };
  const record = await askRemote(run, (origin) => offeredRecord(origin, job));
  return record && { record, from: 'remote' };
}

/** The remote's record of this very task, if it names the outputs that it should. */
export async function offeredRecord(origin: Origin, { ingredients }: Job): Promise<TaskRecord | undefined> {
  if (!isShared(ingredients.kind)) return undefined;
  const record = await fetchRecord(origin, taskKey(ingredients));
  return record && hasKnownOutputs(record) ? record : undefined;
}
