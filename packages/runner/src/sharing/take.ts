import {
  fetchBlob,
  fetchRecord,
  isWeights,
  type Origin,
  type Output,
  taskKey,
  type TaskRecord,
  withLock,
  writeRecord,
} from '@threadwise/store';
import type { Job } from '../run/bind.ts';
import type { Run } from '../run/run.ts';
import { hasKnownOutputs, isShared } from './shared-outputs.ts';

/** Copies a task's result from a remote into the store, the record last. Its weights come only if asked for. */
export async function take(
  run: Run,
  origin: Origin,
  job: Job,
  { weights = false } = {},
): Promise<TaskRecord | undefined> {
  const offered = await offeredRecord(origin, job);
  return offered && takeRecord(run, origin, offered, weights);
}

export async function takeRecord(
  run: Run,
  origin: Origin,
  offered: TaskRecord,
  weights = false,
): Promise<TaskRecord | undefined> {
  const record = { ...offered, facts: { ...offered.facts, from: 'remote' } };
  const outputs = record.outputs.filter(({ name }) => weights || !isWeights(name));
  return (await takeOutputs(run, origin, record, outputs)) ? record : undefined;
}

/** Whether all of `outputs` are in the store afterwards. If so, the record is too. */
export function takeOutputs(
  { pipeline: { store }, observer }: Run,
  origin: Origin,
  record: TaskRecord,
  outputs: Output[],
): Promise<boolean> {
  const download = async () => {
    const states = await Promise.all(outputs.map((output) => fetchBlob(origin, store, output)));
    for (const { name, digest } of outputs.filter((_, i) => states[i] === 'damaged')) {
      observer.warn(
        `${name} (${digest.slice(0, 12)}) is damaged in ${origin.url}, and is not used. \`threadwise push --force\` replaces it.`,
      );
    }
    const whole = states.every((state) => state === 'whole');
    if (whole) await writeRecord(store, record);
    return whole;
  };
  // The lock tells gc that blobs are arriving ahead of their record.
  return withLock(store, `take-${taskKey(record.ingredients)}`, download);
}

/** The remote's record of this very task, if it names the outputs that it should. */
export async function offeredRecord(origin: Origin, { ingredients }: Job): Promise<TaskRecord | undefined> {
  if (!isShared(ingredients.kind)) return undefined;
  const record = await fetchRecord(origin, taskKey(ingredients));
  return record && hasKnownOutputs(record) ? record : undefined;
}
