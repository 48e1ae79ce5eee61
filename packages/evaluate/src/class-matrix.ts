import type { ClassMatrix } from '@threadwise/contracts';
import type { LabelIndex } from '@threadwise/labels';
import { percent } from './spread.ts';

/** Off the diagonal are only errors: a class that an item is given and truly has too is not confused with another. */
export function confusion(index: LabelIndex, truth: Int32Array, runs: readonly Int32Array[]): ClassMatrix {
  return classMatrix(
    index,
    runs.map((predicted) => [truth, predicted]),
    (row, column, trueClasses) => column === row || !trueClasses.includes(column),
  );
}

/** How often two classes are given to one item, as a mean over `runs`. */
export function cooccurrence(index: LabelIndex, runs: readonly Int32Array[]): ClassMatrix | null {
  if (index.labelling.task === 'single-label') return null;
  return classMatrix(
    index,
    runs.map((labels) => [labels, labels]),
    () => true,
  );
}

/** The items whose first label has the row's class and whose second has the column's, as a mean over `pairs`. */
function classMatrix(
  { classes, members }: LabelIndex,
  pairs: readonly (readonly [Int32Array, Int32Array])[],
  isCounted: (row: number, column: number, rows: LabelIndex['members'][number]) => boolean,
): ClassMatrix {
  const counts = classes.map(() => classes.map(() => 0));
  const rowItems = classes.map(() => 0);
  for (const [first, second] of pairs) {
    first.forEach((label, item) => {
      const rows = members[label]!;
      for (const row of rows) {
        rowItems[row]!++;
        for (const column of members[second[item]!]!)
          if (isCounted(row, column, rows)) counts[row]![column]!++;
      }
    });
  }
  return {
    items: counts.map((cells) => cells.map((cell) => cell / pairs.length)),
    percent: counts.map((cells, row) => cells.map((cell) => percent(cell, rowItems[row]!))),
  };
}
