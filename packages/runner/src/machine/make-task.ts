import { isHeavy, type TaskNode } from '@threadwise/pipeline';
import { ifUnlocked, taskKey, type TaskRecord, withLock } from '@threadwise/store';
import type { Job } from '../run/bind.ts';
import type { Run } from '../run/run.ts';
import { runOnSlurm } from '../slurm/run-on-slurm.ts';
import { assign, carryOut, type Made } from './assignment.ts';
import { cudaWorks } from './device-trials.ts';
import { describeMachine, memoryOf } from './machine.ts';
import type { Need, Share } from './placement.ts';
import { withShare } from './shares.ts';
import { beforeExit } from './stopping.ts';
import { suitsWebgpu } from './webgpu-choice.ts';

type Stored = () => Promise<TaskRecord | undefined>;

/** Runs a task into the store. After any wait it asks `stored` again, since another run may have made it. */
export async function makeTask(
  run: Run,
  node: TaskNode,
  job: Job,
  stored: Stored = () => Promise.resolve(undefined),
): Promise<Made> {
  const { pipeline, observer } = run;
  const need: Need = isHeavy(node)
    ? { heavy: true, bytes: await memoryOf(run, node, job), device: pipeline.device }
    : { heavy: false };
  if (need.heavy && pipeline.executor === 'slurm')
    return runOnSlurm(run, assign(run, node, job), need.bytes, stored);

  const { store } = pipeline;
  const key = taskKey(job.ingredients);
  const machine = await describeMachine(pipeline.machine, need);
  if (need.heavy && need.device === 'auto') {
    // Runs that would fall back from an unusable GPU are to share the cores, and not wait for it in turn.
    if (machine.gpus.length > 0 && !(await cudaWorks(run, machine.gpus[0]!))) machine.gpus = [];
    if (machine.gpus.length === 0 && (await suitsWebgpu(run, node))) need.device = 'webgpu';
  }
  const say = (message: string) => () => observer.log(node.id, message);

  const make = async ({ threads, gpu }: Share): Promise<Made> => {
    const record = await stored();
    if (record) return { record, ran: false };
    observer.started(node.id);
    if (need.heavy && need.device !== pipeline.device)
      observer.log(node.id, 'using webgpu, since it was timed faster than the cpu');
    const assignment = { ...assign(run, node, job), threads, gpu };
    if (need.heavy) assignment.device = need.device;
    // A task that is given a GPU sees only that, so whichever was asked for is its first.
    if (gpu !== undefined && pipeline.device.startsWith('cuda')) assignment.device = 'cuda';
    return { record: await carryOut(assignment, observer), ran: true };
  };

  for (;;) {
    // Neither the lock nor a share is held while waiting for the other, so two runs divide the tasks between them.
    const attempt = (share: Share) => beforeExit(() => ifUnlocked(store, key, () => make(share)));
    const made = await withShare(store, machine, need, attempt, say('waiting for room on this machine'));
    if (made) return made.value;
    const record = await withLock(store, key, stored, say('waiting for another run that is making it'));
    if (record) return { record, ran: false };
  }
}
