import { hostname } from 'node:os';
import { UserError } from '@threadwise/contracts';
import { filesOf } from '@threadwise/lists';
import { parseOutput, type Pipeline, type TaskNode } from '@threadwise/pipeline';
import { findRecord, hasBlob, type Origin, taskKey, type TaskRecord, writeClaim } from '@threadwise/store';
import { makeTask } from '../machine/make-task.ts';
import { askRemote, warnOfOutage } from '../sharing/run-remote.ts';
import { take, takeOutputs } from '../sharing/take.ts';
import { bind, type Job } from './bind.ts';
import { fileOf, type Outcome, type Outcomes, storedOutcome } from './outcome.ts';
import type { Run } from './run.ts';

/** A task that waits, as for room in Slurm's queue, asks the remote at most this often. */
const ASK_EVERY_MS = 30_000;

/**
 * Takes a task's result from the store or the remote, or makes it. Given the `outcomes` that `job` was bound to,
 * it first restores weights that it needs and that are gone, and replaces their task's entry there.
 */
export async function obtain(
  run: Run,
  node: TaskNode,
  job: Job,
  outcomes?: Map<string, Outcome>,
): Promise<Outcome> {
  const { store } = run.pipeline;
  const key = taskKey(job.ingredients);
  await claim(run.pipeline, node, key);
  await warnOfOutage(run);
  const stored = hereOrRemote(
    run,
    () => findRecord(store, key),
    (origin) => take(run, origin, job),
  );
  const found = await stored();
  if (found) return storedOutcome(store, found, 'cached');

  const lost = outcomes ? await lostInputs(store, node, outcomes) : [];
  if (outcomes && lost.length > 0) {
    for (const id of lost) outcomes.set(id, await restore(run, id, outcomes));
    // Weights that came out differently give this task another key, and so all that follows from it.
    return obtain(run, node, (await bind(node, outcomes, run))!, outcomes);
  }
  const { record, ran } = await makeTask(run, node, job, stored);
  return storedOutcome(store, record, ran ? 'ran' : 'cached');
}

/** A look-up to repeat after each wait: by then a remote that was down may be back, or have been pushed to. */
function hereOrRemote(
  run: Run,
  here: () => Promise<TaskRecord | undefined>,
  ask: (origin: Origin) => Promise<TaskRecord | undefined>,
): () => Promise<TaskRecord | undefined> {
  let askedAt = -Infinity;
  return async () => {
    const record = await here();
    if (record || Date.now() - askedAt < ASK_EVERY_MS) return record;
    return askRemote(run, (origin) => ask(origin).finally(() => (askedAt = Date.now())));
  };
}

export function workspaceName(root: string): string {
  return `${hostname()}:${root}`;
}

export function claim({ store, root, name }: Pipeline, node: TaskNode, key: string): Promise<void> {
  return writeClaim(store, { workspace: workspaceName(root), pipeline: name, task: node.id, key });
}

/** The ids of the tasks whose outputs `node` reads, and the store no longer has whole. */
export async function lostInputs(store: string, node: TaskNode, outcomes: Outcomes): Promise<string[]> {
  const lost = new Set<string>();
  for (const reference of filesOf(node.inputs)) {
    const { id } = parseOutput(reference);
    if (outcomes.get(id)!.key !== undefined && !(await hasBlob(store, fileOf(outcomes, reference).digest)))
      lost.add(id);
  }
  return [...lost];
}

/** Gets all of a task's outputs back: the same ones from the remote, else a teammate's, else by running it again. */
export async function restore(run: Run, id: string, outcomes: Map<string, Outcome>): Promise<Outcome> {
  const { store } = run.pipeline;
  const node = run.graph.nodes.find((other) => other.id === id) as TaskNode;
  const job = (await bind(node, outcomes, run))!;
  const key = taskKey(job.ingredients);
  const whole = async (): Promise<TaskRecord | undefined> => {
    const record = await findRecord(store, key);
    for (const { digest } of record?.outputs ?? []) if (!(await hasBlob(store, digest))) return undefined;
    return record;
  };

  const stored = hereOrRemote(run, whole, async (origin) => {
    const own = await findRecord(store, key);
    if (own && (await takeOutputs(run, origin, own, own.outputs))) return own;
    return take(run, origin, job, { weights: true });
  });
  const found = await stored();
  if (found) return storedOutcome(store, found, outcomes.get(id)?.state ?? 'cached');

  // A model's sentence vectors may be gone along with its weights.
  const lost = await lostInputs(store, node, outcomes);
  for (const input of lost) outcomes.set(input, await restore(run, input, outcomes));
  if (lost.length > 0) return restore(run, id, outcomes);

  run.observer.log(id, `an output of ${id} is needed, and the store lacks it`);
  const { record, ran } = await makeTask(run, node, job, stored);
  if (!(await whole())) throw new UserError(`${store} does not keep what ${id} wrote. Check its disk.`);
  return storedOutcome(store, record, ran ? 'ran' : 'cached');
}
