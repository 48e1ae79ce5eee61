import { findRecord, taskKey, type TaskRecord } from '@threadwise/store';
import type { GraphNode, TaskNode } from '../graph/graph.ts';
import { bind, type Job } from '../run/bind.ts';
import type { Run } from '../run/execute.ts';
import { type Outcome, SKIPPED, storedOutcome } from '../run/outcome.ts';
import { readNode } from '../run/read-node.ts';

export interface Traced {
  node: TaskNode;
  job: Job;
  key: string;
  /** Undefined if the result is not to be had. */
  record: TaskRecord | undefined;
}

export interface Trace {
  tasks: Traced[];
  /** The tasks whose keys depend on a result that is missing. */
  unknown: string[];
  outcomes: Map<string, Outcome>;
}

type Find = (task: Omit<Traced, 'record'>, outcomes: Map<string, Outcome>) => Promise<TaskRecord | undefined>;

/** Works out the keys of `nodes` from today's sources, as far as `find` gives results. By default it only looks. */
export async function trace(
  run: Run,
  nodes: GraphNode[],
  find: Find = ({ key }) => findRecord(run.pipeline.store, key),
): Promise<Trace> {
  const found: Trace = { tasks: [], unknown: [], outcomes: new Map() };
  const { outcomes } = found;
  // A setting with no effect may be part of stored results' keys, so they are found with it in place.
  const lenient = { ...run, pipeline: { ...run.pipeline, idleOn: {} } };
  for (const node of nodes) {
    if (!node.after.every((id) => outcomes.has(id))) {
      if (node.type === 'task') found.unknown.push(node.id);
    } else if (node.type !== 'task') {
      outcomes.set(node.id, await readNode(lenient, node, outcomes));
    } else {
      const job = await bind(node, outcomes, run.graph, run.programs);
      if (!job) {
        outcomes.set(node.id, SKIPPED);
        continue;
      }
      const task = { node, job, key: taskKey(job.ingredients) };
      const record = await find(task, outcomes);
      found.tasks.push({ ...task, record });
      if (record) outcomes.set(node.id, storedOutcome(run.pipeline.store, record, 'cached'));
    }
  }
  return found;
}
