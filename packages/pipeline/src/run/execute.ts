import { describeMoves } from '@threadwise/contracts';
import type { Pipeline } from '../file/load-pipeline.ts';
import { CHECK, type Graph, type GraphNode, ingests } from '../graph/graph.ts';
import type { Observer } from '../observer.ts';
import type { Programs } from '../programs.ts';
import { STAGES } from '../task-kinds.ts';
import { bind } from './bind.ts';
import { dataWarnings, readSummary } from './check-data.ts';
import { obtain } from './obtain.ts';
import { type Outcome, type Outcomes, SKIPPED } from './outcome.ts';
import { readNode } from './read-node.ts';
import { sideBySide } from './side-by-side.ts';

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

/**
 * Takes each of `nodes` from the store, or makes it. They must include their ancestors, and be in order. Before and
 * after training they go one by one, and the first failure ends the run: a mistake there costs no training. Only the
 * inputs are rendered side by side, at the end of their stage, since nothing else in it reads them.
 */
export async function execute(run: Run, nodes: GraphNode[], { known, warn }: Options): Promise<Outcomes> {
  const outcomes = new Map<string, Outcome>();
  const warnAfter = nodes.some(({ id }) => id === CHECK) ? CHECK : ingests(run.graph).at(-1)!.id;
  const first = ingests(run.graph)[0]!;
  const visit = async (node: GraphNode) => {
    const ended = () => run.observer.ended?.(node.id);
    outcomes.set(node.id, known?.get(node.id) ?? (await settle(run, node, outcomes).finally(ended)));
    if (warn && node.id === first.id) run.observer.ingested?.(await readSummary(outcomes, first.subset));
    if (!warn || node.id !== warnAfter) return;
    for (const warning of await dataWarnings(run.graph, nodes, outcomes)) run.observer.warn(warning);
    const { moves } = outcomes.get(node.id)!;
    if (moves) run.observer.warn(describeMoves(moves));
  };
  for (const stage of STAGES) {
    const ofStage = nodes.filter((node) => node.stage === stage);
    const goesBeside = ({ kind }: GraphNode) => stage === 'train' || kind === 'featurise';
    for (const node of ofStage) if (!goesBeside(node)) await visit(node);
    await sideBySide(ofStage.filter(goesBeside), visit);
  }
  // In the graph's order, whichever task ended first.
  return new Map(nodes.map(({ id }) => [id, outcomes.get(id)!]));
}

async function settle(run: Run, node: GraphNode, outcomes: Map<string, Outcome>): Promise<Outcome> {
  if (node.type !== 'task') return readNode(run, node, outcomes);
  const job = await bind(node, outcomes, run.graph, run.programs);
  return job ? obtain(run, node, job, outcomes) : SKIPPED;
}
