import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { UserError } from '@threadwise/contracts';
import { withAncestors } from '@threadwise/pipeline';
import { digestJson, type Facts, markWritten, recordPath, taskKey, type TaskRecord } from '@threadwise/store';
import { suggest } from '@threadwise/texts';
import { makeTask } from '../machine/make-task.ts';
import { lostInputs } from '../run/obtain.ts';
import { storedOutcome } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { trace } from '../run/walk.ts';

export interface Recomputed {
  id: string;
  /** Each output that came out differently, with the paths of both versions; null where one lacks it. */
  differences: { name: string; stored: string | null; again: string | null }[];
  facts: { stored: Facts; again: Facts };
}

/** Runs a task again from its stored inputs and compares the bytes. The stored result stays as it is. */
export async function recompute(run: Run, id: string): Promise<Recomputed> {
  const { store, name } = run.pipeline;
  const ids = run.graph.nodes.flatMap((node) => (node.type === 'task' ? [node.id] : []));
  if (!ids.includes(id)) throw new UserError(`${name} has no task "${id}". ${suggest(id, ids)}`);
  const { tasks, outcomes } = await trace(
    run,
    withAncestors(run.graph, (node) => node.id === id),
  );
  const task = tasks.find(({ node }) => node.id === id);
  if (!task?.record)
    throw new UserError(`The store has no result of ${id} to compare with. Run ${name} first.`);
  const { node, job, record: stored } = task;
  const [lost] = await lostInputs(store, node, outcomes);
  if (lost !== undefined) {
    throw new UserError(
      `${id} reads the weights of ${lost}, which the store lacks. \`threadwise pull ${name} --weights\` fetches them.`,
    );
  }

  // Under a key of its own it is placed like any task, and neither replaces the record nor finds a checkpoint.
  const ingredients = { ...job.ingredients, code: digestJson([job.ingredients.code, randomUUID()]) };
  await markWritten(store, taskKey(ingredients));
  const { record: again } = await makeTask(run, node, { ...job, ingredients });
  await rm(recordPath(store, taskKey(ingredients)), { force: true });

  const paths = (record: TaskRecord) => storedOutcome(store, record, 'cached').files;
  const [before, after] = [paths(stored), paths(again)];
  const differences = Object.keys({ ...before, ...after })
    .map((name) => ({ name, stored: before[name]?.path ?? null, again: after[name]?.path ?? null }))
    .filter(({ stored, again }) => stored !== again);
  return { id, differences, facts: { stored: stored.facts, again: again.facts } };
}
