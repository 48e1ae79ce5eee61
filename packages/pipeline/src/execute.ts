import { hostname } from 'node:os';
import { join } from 'node:path';
import { blobPath, findRecord, produce, taskKey, type TaskRecord, withLock } from '@threadwise/store';
import { bind, type Job } from './bind.ts';
import { checkData, dataWarnings, readSummary } from './check-data.ts';
import { CHECK, type Graph, type GraphNode, INGEST, type TaskNode } from './graph.ts';
import type { Pipeline } from './load-pipeline.ts';
import type { Observer } from './observer.ts';
import type { Outcome, Outcomes } from './outcome.ts';
import type { Programs } from './programs.ts';
import { checkUnchanged } from './source-digests.ts';
import { TASK_KINDS } from './task-kinds.ts';
import { runInProcess } from './task-process.ts';

export interface Run {
  pipeline: Pipeline;
  graph: Graph;
  programs: Programs;
  observer: Observer;
}

interface Options {
  /** Sources that were read earlier in the same run. */
  known?: Outcomes;
  warn: boolean;
}

/** Takes each of `nodes` from the store, or makes it. They must include their ancestors, and be in order. */
export async function execute(run: Run, nodes: GraphNode[], { known, warn }: Options): Promise<Outcomes> {
  const outcomes = new Map<string, Outcome>();
  const warnAfter = nodes.some(({ id }) => id === CHECK) ? CHECK : INGEST;
  for (const node of nodes) {
    outcomes.set(node.id, known?.get(node.id) ?? (await settle(run, node, outcomes)));
    if (warn && node.id === warnAfter)
      dataWarnings(nodes, await readSummary(outcomes)).forEach(run.observer.warn);
  }
  return outcomes;
}

async function settle(run: Run, node: GraphNode, outcomes: Outcomes): Promise<Outcome> {
  if (node.type === 'source') {
    // Loaded on demand: the hundreds of processes that Nx starts for other nodes need no reader or hub client.
    const { readSource } = await import('./read-source.ts');
    return readSource(run.pipeline, node, run.observer);
  }
  if (node.type === 'check') {
    if (node.kind === 'data') checkData(node, await readSummary(outcomes));
    // Loaded on demand too: only a curve needs Arrow here.
    else await (await import('./check-curve.ts')).checkCurve(node, outcomes);
    return { state: 'read', files: {} };
  }
  const job = await bind(node, outcomes, run.graph, run.programs);
  return job ? obtain(run, node, job) : { state: 'skipped', files: {} };
}

async function obtain(run: Run, node: TaskNode, job: Job): Promise<Outcome> {
  const { store } = run.pipeline;
  const key = taskKey(job.ingredients);
  const outcome = (state: Outcome['state'], { outputs, facts }: TaskRecord): Outcome => {
    const files = outputs.map(
      ({ name, digest }) => [name, { path: blobPath(store, digest), digest }] as const,
    );
    return { state, key, facts, files: Object.fromEntries(files) };
  };
  const stored = async () => {
    const record = await findRecord(store, key);
    return record && outcome('cached', record);
  };

  // A machine runs one heavy task at a time. Whoever waits for a lock looks again: the holder may have made it.
  const lock = TASK_KINDS[node.kind].heavy ? `machine-${hostname()}` : key;
  return (
    (await stored()) ??
    withLock(
      store,
      lock,
      async () => (await stored()) ?? outcome('ran', await runLocally(run, node, job)),
      () => run.observer.log(node.id, 'waiting for another run in this store'),
    )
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
