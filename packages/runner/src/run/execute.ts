import { describeMoves } from '@threadwise/contracts';
import { CHECK, type GraphNode, ingests } from '@threadwise/pipeline';
import { dataWarnings } from './check-data.ts';
import { obtain } from './obtain.ts';
import { type Outcomes, readSummary } from './outcome.ts';
import type { Run } from './run.ts';
import { walk } from './walk.ts';

/** Takes each of `nodes` from the store, or makes it. With `warn`, it says what was read and what is amiss in the data. */
export function execute(
  run: Run,
  nodes: GraphNode[],
  { known, warn }: { known?: Outcomes; warn: boolean },
): Promise<Outcomes> {
  const warnAfter = nodes.some(({ id }) => id === CHECK) ? CHECK : ingests(run.graph).at(-1)!.id;
  const first = ingests(run.graph)[0]!;
  async function settled({ id }: GraphNode, outcomes: Outcomes): Promise<void> {
    if (id === first.id) run.observer.ingested?.(await readSummary(outcomes, first.subset));
    if (id !== warnAfter) return;
    for (const warning of await dataWarnings(run.graph, nodes, outcomes)) run.observer.warn(warning);
    const { moves } = outcomes.get(id)!;
    if (moves) run.observer.warn(describeMoves(moves));
  }
  return walk(run, nodes, {
    task: ({ node, job }, outcomes) => obtain(run, node, job, outcomes),
    known,
    together: true,
    ...(warn && { settled }),
  });
}
