import type { ClassMatrix } from '@threadwise/contracts';
import type { LabelIndex } from '@threadwise/metrics';
import { percent } from './spread.ts';

/** The items whose first label has the row's class and whose second has the column's, as a mean over `pairs`. */
export function classMatrix(
  { classes, members }: LabelIndex,
  pairs: readonly (readonly [Int32Array, Int32Array])[],
): ClassMatrix {
  const counts = classes.map(() => classes.map(() => 0));
  const rowItems = classes.map(() => 0);
  for (const [first, second] of pairs) {
    first.forEach((label, item) => {
      for (const row of members[label]!) {
        rowItems[row]!++;
        for (const column of members[second[item]!]!) counts[row]![column]!++;
      }
    });
  }
  return {
    items: counts.map((cells) => cells.map((cell) => cell / pairs.length)),
    percent: counts.map((cells, row) => cells.map((cell) => percent(cell, rowItems[row]!))),
  };
}

/** How often two classes are given to one item, as a mean over `runs`. */
export function cooccurrence(index: LabelIndex, runs: readonly Int32Array[]): ClassMatrix | null {
  if (index.labelling.task === 'single-label') return null;
  return classMatrix(
    index,
    runs.map((labels) => [labels, labels]),
  );
}
