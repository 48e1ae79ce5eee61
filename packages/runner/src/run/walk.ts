import { groupBy } from '@threadwise/lists';
import { type GraphNode, TASK_KINDS, type TaskNode } from '@threadwise/pipeline';
import { findRecord, taskKey, type TaskRecord } from '@threadwise/store';
import { bind, type Job } from './bind.ts';
import { checkData } from './check-data.ts';
import { movedItems } from './moved-items.ts';
import { type Outcome, type Outcomes, SKIPPED, storedOutcome } from './outcome.ts';
import type { Run } from './run.ts';
import { sideBySide } from './side-by-side.ts';

/** A task whose key is known. */
export interface Step {
  node: TaskNode;
  job: Job;
  key: string;
}

export interface Visitor {
  /** Gives a task's outcome, or undefined if that is not to be had. It may replace earlier outcomes. */
  task: (step: Step, outcomes: Map<string, Outcome>) => Promise<Outcome | undefined>;
  /** Hears of a task whose key cannot be known, since the outcomes of `open` are not. */
  waits?: (node: TaskNode, open: string[]) => void;
  /** Hears of each node that has an outcome. */
  settled?: (node: GraphNode, outcomes: Outcomes) => Promise<void>;
  /** Sources that were read earlier in the same run. */
  known?: Outcomes;
  /** Whether the tasks that are declared so run side by side, at the end of their stage. */
  together?: boolean;
}

/**
 * The one walk over a graph, for running, planning, sharing and upkeep alike. It reads sources, makes checks, skips
 * what the data rules out, and hands each other task to the visitor. `nodes` include their ancestors, and are in
 * order. They go one by one and the first failure ends the walk, so a mistake before training costs none.
 */
export async function walk(run: Run, nodes: GraphNode[], visitor: Visitor): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>();

  async function settle(node: GraphNode): Promise<Outcome | undefined> {
    const open = node.after.filter((id) => !outcomes.has(id));
    if (node.type !== 'task')
      return open.length > 0 ? undefined : (visitor.known?.get(node.id) ?? readNode(run, node, outcomes));
    if (open.length > 0) {
      visitor.waits?.(node, open);
      return undefined;
    }
    const job = await bind(node, outcomes, run);
    return job ? visitor.task({ node, job, key: taskKey(job.ingredients) }, outcomes) : SKIPPED;
  }

  async function visit(node: GraphNode): Promise<void> {
    const outcome = await settle(node).finally(() => run.observer.ended?.(node.id));
    if (!outcome) return;
    outcomes.set(node.id, outcome);
    await visitor.settled?.(node, outcomes);
  }

  const goesBeside = (node: GraphNode) =>
    visitor.together && node.type === 'task' && (TASK_KINDS[node.kind].beside ?? node.stage === 'train');
  for (const ofStage of groupBy(nodes, ({ stage }) => stage).values()) {
    for (const node of ofStage) if (!goesBeside(node)) await visit(node);
    await sideBySide(ofStage.filter(goesBeside), visit);
  }
  // In the graph's order, whichever task ended first.
  return new Map(nodes.flatMap(({ id }) => (outcomes.has(id) ? [[id, outcomes.get(id)!]] : [])));
}

/** Works out keys from today's sources, as far as `find` gives results. By default it only looks in the store. */
export async function trace(
  run: Run,
  nodes: GraphNode[],
  find: (step: Step, outcomes: Map<string, Outcome>) => Promise<TaskRecord | undefined> = ({ key }) =>
    findRecord(run.pipeline.store, key),
) {
  const tasks: (Step & { record: TaskRecord | undefined })[] = [];
  /** The tasks whose keys depend on a result that is missing. */
  const unknown: string[] = [];
  // A setting with no effect may be part of stored results' keys, so they are found with it in place.
  const outcomes = await walk({ ...run, pipeline: { ...run.pipeline, idleOn: {} } }, nodes, {
    async task(step, known) {
      const record = await find(step, known);
      tasks.push({ ...step, record });
      return record && storedOutcome(run.pipeline.store, record, 'cached');
    },
    waits: ({ id }) => unknown.push(id),
  });
  return { tasks, unknown, outcomes };
}

/** Digests a source, or makes a check. So every command refuses what a run would refuse before it trains. */
async function readNode(run: Run, node: Exclude<GraphNode, TaskNode>, outcomes: Outcomes): Promise<Outcome> {
  // Loaded on demand: the hundreds of processes that Nx starts for other nodes need no reader, hub client or Arrow.
  if (node.type === 'source')
    return (await import('./read-source.ts')).readSource(run.pipeline, node, run.observer);
  if (node.kind === 'curve') {
    await (await import('./check-curve.ts')).checkCurve(node, outcomes);
    return { state: 'read', files: {} };
  }
  await checkData(node, run, outcomes);
  const moves = await movedItems(run.pipeline, run.graph, outcomes);
  return { state: 'read', files: {}, ...(moves.length > 0 && { moves }) };
}
