import type { GraphNode } from '@threadwise/pipeline';
import { stopping } from '../machine/stopping.ts';
import { mergeErrors } from './failures.ts';

/**
 * Visits each node as soon as those before it are done. A failure holds back only what follows from it, and all
 * failures are thrown at the end, as one.
 */
export async function sideBySide<Node extends Pick<GraphNode, 'id' | 'after'>>(
  nodes: Node[],
  visit: (node: Node) => Promise<void>,
): Promise<void> {
  const visits = new Map<string, Promise<void>>();
  for (const node of nodes) {
    const before = node.after.flatMap((id) => visits.get(id) ?? []);
    visits.set(
      node.id,
      Promise.all(before).then(() => visit(node)),
    );
  }
  const endings = await Promise.allSettled(visits.values());
  stopping.throwIfAborted();
  const errors = new Set(
    endings.flatMap((ending) => (ending.status === 'rejected' ? [ending.reason as unknown] : [])),
  );
  if (errors.size > 0) throw mergeErrors([...errors]);
}
