import { hostname } from 'node:os';
import { join } from 'node:path';
import { produce, taskKey, type TaskRecord, withLock } from '@threadwise/store';
import type { Job } from './bind.ts';
import type { Run } from './execute.ts';
import type { TaskNode } from './graph.ts';
import { checkUnchanged } from './source-digests.ts';
import { TASK_KINDS } from './task-kinds.ts';
import { runInProcess } from './task-process.ts';

/** Runs a task into the store. After any wait it asks `stored` again, since another run may have made it. */
export function makeTask(
  run: Run,
  node: TaskNode,
  job: Job,
  stored: () => Promise<TaskRecord | undefined>,
): Promise<{ record: TaskRecord; ran: boolean }> {
  const lock = TASK_KINDS[node.kind].heavy ? `machine-${hostname()}` : taskKey(job.ingredients);
  return withLock(
    run.pipeline.store,
    lock,
    async () => {
      const record = await stored();
      return record ? { record, ran: false } : { record: await runLocally(run, node, job), ran: true };
    },
    () => run.observer.log(node.id, 'waiting for another run in this store'),
  );
}

function runLocally({ pipeline, programs, observer }: Run, node: TaskNode, job: Job): Promise<TaskRecord> {
  const { store, device } = pipeline;
  const program = join(programs.folder, programs.tasks[node.kind].file);
  observer.started(node.id);
  return produce(store, job.ingredients, async (out) => {
    const order = { settings: job.ingredients.settings, inputs: job.inputs, out, device };
    const notes = await runInProcess(node, program, order, observer);
    await checkUnchanged(store, job.files);
    return notes;
  });
}
