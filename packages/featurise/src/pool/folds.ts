import { type Grouped, UserError } from '@threadwise/contracts';
import { rowsByGroup } from '@threadwise/labels';
import { sum } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';

/**
 * Each item's fold. Groups are assigned in a seeded order, the largest first, each to the fold that holds the fewest
 * items with its labels, and among those to the smallest. So no fold is empty, and where every group is one item,
 * the folds' counts of any label differ by one at most.
 */
export function assignFolds(items: readonly Grouped[], folds: number, seed: number): number[] {
  const groups = createRandom(seed, 'folds').shuffle(rowsByGroup(items));
  if (groups.length < folds) {
    throw new UserError(
      `Cross-validation has ${folds} folds, and the ${items.length} training and validation items can fill only ` +
        `${groups.length}, since threads and equal texts stay whole. ` +
        `Label more threads${groups.length < 2 ? '' : `, or set crossValidation.folds to ${groups.length}`}.`,
    );
  }

  const held = Array.from({ length: folds }, (_, fold) => ({
    fold,
    size: 0,
    labels: new Map<string, number>(),
  }));
  const assigned = new Array<number>(items.length);
  for (const rows of groups.sort((a, b) => b.length - a.length)) {
    const labels = rows.map((row) => items[row]!.label);
    const alike = held.map((fold) => sum(labels, (label) => fold.labels.get(label) ?? 0));
    const to = held.reduce((best, other) =>
      (alike[other.fold]! - alike[best.fold]! || other.size - best.size) < 0 ? other : best,
    );
    to.size += rows.length;
    for (const label of labels) to.labels.set(label, (to.labels.get(label) ?? 0) + 1);
    for (const row of rows) assigned[row] = to.fold;
  }
  return assigned;
}
