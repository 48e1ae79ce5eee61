import type { Grouped } from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';

/** The rows of each group, in the order in which the groups first occur. */
export function rowsByGroup(items: readonly Grouped[]): number[][] {
  return [...groupBy(items.keys(), (row) => items[row]!.group).values()];
}
