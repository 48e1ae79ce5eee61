import { bind } from './bind.ts';
import { checkData, dataWarnings, readSummary } from './check-data.ts';
import { CHECK, type Graph, type GraphNode, INGEST } from './graph.ts';
import type { Pipeline } from './load-pipeline.ts';
import type { Observer } from './observer.ts';
import { obtain } from './obtain.ts';
import type { Outcome, Outcomes } from './outcome.ts';
import type { Programs } from './programs.ts';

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
