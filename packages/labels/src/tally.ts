import type { LabelIndex } from './label-index.ts';

/**
 * Sums over items, from which every score follows: [items, exact matches, Σ Jaccard], then [true positives, true items,
 * predicted items] for each class. The tallies of two sets of items add up, so a bootstrap need not count again.
 */
export type Tally = Float64Array;

export const ITEMS = 0;
export const EXACT = 1;
export const JACCARD = 2;

export const hitsCell = (c: number): number => 3 * c + 3;
export const trueCell = (c: number): number => 3 * c + 4;
export const predictedCell = (c: number): number => 3 * c + 5;

export function tallyWidth({ classes }: LabelIndex): number {
  return hitsCell(classes.length);
}

/** Calls `add` for each cell to which one item contributes. `truth` and `predicted` are numbers of labels. */
export function countItem(
  { members }: LabelIndex,
  truth: number,
  predicted: number,
  add: (cell: number, amount: number) => void,
): void {
  const [wanted, given] = [members[truth]!, members[predicted]!];
  let shared = 0;
  for (const c of wanted) add(trueCell(c), 1);
  for (const c of given) {
    add(predictedCell(c), 1);
    if (!wanted.includes(c)) continue;
    add(hitsCell(c), 1);
    shared++;
  }
  const either = wanted.length + given.length - shared;
  add(ITEMS, 1);
  if (shared === either) add(EXACT, 1);
  // |Y ∩ Ŷ| / |Y ∪ Ŷ|, and two empty sets agree.
  add(JACCARD, either === 0 ? 1 : shared / either);
}

export function tallyOf(index: LabelIndex, truth: ArrayLike<number>, predicted: ArrayLike<number>): Tally {
  if (truth.length !== predicted.length) {
    throw new RangeError(`Expected ${truth.length} predictions, but got ${predicted.length}.`);
  }
  const tally = new Float64Array(tallyWidth(index));
  const add = (cell: number, amount: number) => (tally[cell]! += amount);
  for (let i = 0; i < truth.length; i++) countItem(index, truth[i]!, predicted[i]!, add);
  return tally;
}
