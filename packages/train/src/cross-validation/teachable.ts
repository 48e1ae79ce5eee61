import type { LabelSpace } from '@threadwise/contracts';
import { columnCount, indicators } from '@threadwise/labels';

/**
 * The places of the items whose columns all occur in another fold. The rest were ruled out by a model that had
 * never seen their label, and a calibration that counted them would flatten every probability to make room.
 */
export function teachable(space: LabelSpace, items: readonly { label: string; fold: number }[]): number[] {
  const columnsOn = (label: string) => indicators(space, label).flatMap((on, column) => (on ? column : []));
  const columnsOf = new Map(
    Array.from(new Set(items.map(({ label }) => label)), (label) => [label, columnsOn(label)]),
  );
  const foldsOf = Array.from({ length: columnCount(space) }, () => new Set<number>());
  for (const { label, fold } of items) for (const column of columnsOf.get(label)!) foldsOf[column]!.add(fold);
  return items.flatMap(({ label }, at) =>
    columnsOf.get(label)!.every((column) => foldsOf[column]!.size > 1) ? at : [],
  );
}
