import type { GraphNode, TaskNode } from '@threadwise/pipeline';
import { checkData } from './check-data.ts';
import { movedItems } from './moved-items.ts';
import type { Outcome, Outcomes } from './outcome.ts';
import type { Run } from './run.ts';

/** Digests a source, or makes a check. So every command refuses what a run would refuse before it trains. */
export async function readNode(
  run: Run,
  node: Exclude<GraphNode, TaskNode>,
  outcomes: Outcomes,
): Promise<Outcome> {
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
