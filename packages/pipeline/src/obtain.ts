import { blobPath, findRecord, taskKey } from '@threadwise/store';
import type { Job } from './bind.ts';
import type { Run } from './execute.ts';
import type { TaskNode } from './graph.ts';
import { makeTask } from './make-task.ts';
import type { Outcome } from './outcome.ts';

/** Takes a task's result from the store, or makes it. */
export async function obtain(run: Run, node: TaskNode, job: Job): Promise<Outcome> {
  const { store } = run.pipeline;
  const key = taskKey(job.ingredients);
  const stored = () => findRecord(store, key);
  const found = await stored();
  const { record, ran } = found ? { record: found, ran: false } : await makeTask(run, node, job, stored);
  const files = record.outputs.map(
    ({ name, digest }) => [name, { path: blobPath(store, digest), digest }] as const,
  );
  return { state: ran ? 'ran' : 'cached', key, facts: record.facts, files: Object.fromEntries(files) };
}
