import type { TrainSettings } from '@threadwise/contracts';
import { argmax } from '@threadwise/lists';
import { type Graph, type TaskNode, withAncestors } from '@threadwise/pipeline';

export type FitNode = TaskNode & { settings: { train: TrainSettings } };

/**
 * The fit that a fine-tuned model's task is costed by: itself, or the dearest of those that its settings or weights may
 * come from. Undefined for any other task.
 */
export function dearestFit(graph: Graph, node: TaskNode): FitNode | undefined {
  if (node.rendered === undefined) return undefined;
  const before = withAncestors(graph, ({ id }) => node.after.includes(id));
  const fits = [node, ...before].filter(
    (other): other is FitNode => other.type === 'task' && 'train' in other.settings,
  );
  const cost = ({ settings: { train } }: FitNode) =>
    !train.adapterRank ? 2 : Number(train.precision !== 'int8');
  return fits[argmax(fits.map(cost))];
}
