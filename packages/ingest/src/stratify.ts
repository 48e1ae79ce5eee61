import { bySplit, type Split, SPLITS } from '@threadwise/contracts';

/** Threads that share a split. */
export interface Group {
  split: Split;
  /** Its items, counted by stratum. */
  strata: Map<string, number>;
}

const MAX_PASSES = 50;

/**
 * The sum over splits and strata of (items - expected)² / expected. Every split should hold each of the `classes`.
 * Other strata, such as rare label sets, may stay in training.
 */
export function imbalance(groups: Group[], shares: Record<Split, number>, classes: Set<string>): number {
  const { totals, counts, cost, open } = countStrata(groups, shares, classes);
  let sum = 0;
  for (const split of open)
    for (const stratum of totals.keys()) sum += cost(split, stratum, counts[split].get(stratum) ?? 0);
  return sum;
}

/**
 * Moves groups between splits, in the order given, for as long as a move lowers the `imbalance`. Starting from a
 * random split keeps thread sizes alike across splits, which assigning the largest first would not.
 */
export function stratify(groups: Group[], shares: Record<Split, number>, classes: Set<string>): void {
  const { counts, cost, open } = countStrata(groups, shares, classes);
  const costOfAdding = (split: Split, { strata }: Group) => {
    let sum = 0;
    for (const [stratum, items] of strata) {
      const before = counts[split].get(stratum) ?? 0;
      sum += cost(split, stratum, before + items) - cost(split, stratum, before);
    }
    return sum;
  };

  for (let pass = 0, moved = true; moved && pass < MAX_PASSES; pass++) {
    moved = false;
    for (const group of groups) {
      add(counts[group.split], group, -1);
      for (const split of open) {
        if (costOfAdding(split, group) < costOfAdding(group.split, group)) {
          group.split = split;
          moved = true;
        }
      }
      add(counts[group.split], group, 1);
    }
  }
}

function add(to: Map<string, number>, { strata }: Group, sign: number): void {
  for (const [stratum, items] of strata) to.set(stratum, (to.get(stratum) ?? 0) + sign * items);
}

function countStrata(groups: Group[], shares: Record<Split, number>, classes: Set<string>) {
  const totals = new Map<string, number>();
  const counts = bySplit(() => new Map<string, number>());
  for (const group of groups) {
    add(totals, group, 1);
    add(counts[group.split], group, 1);
  }

  const cost = (split: Split, stratum: string, items: number) => {
    const expected = shares[split] * totals.get(stratum)!;
    // Lacking a class is worse than any imbalance, and worst in training.
    const lack = items > 0 || !classes.has(stratum) ? 0 : split === 'train' ? 3e9 : 1e9;
    return (items - expected) ** 2 / expected + lack;
  };
  return { totals, counts, cost, open: SPLITS.filter((split) => shares[split] > 0) };
}
