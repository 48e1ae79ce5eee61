import { bySplit, type Split, SPLITS } from '@threadwise/contracts';

/** Threads that share a split. */
export interface Group {
  split: Split;
  /** Its items, counted by label. */
  labels: Map<string, number>;
}

const MAX_PASSES = 50;

/**
 * Moves groups between splits, in the order given, for as long as a move lowers
 *   the sum over splits and labels of (items - expected)² / expected.
 * Starting from a random split keeps thread sizes alike across splits, which dealing out the largest first would not.
 */
export function stratify(groups: Group[], shares: Record<Split, number>): void {
  const totals = new Map<string, number>();
  const counts = bySplit(() => new Map<string, number>());
  const add = (to: Map<string, number>, { labels }: Group, sign: number) => {
    for (const [label, items] of labels) to.set(label, (to.get(label) ?? 0) + sign * items);
  };
  for (const group of groups) {
    add(totals, group, 1);
    add(counts[group.split], group, 1);
  }

  const cost = (split: Split, label: string, items: number) => {
    const expected = shares[split] * totals.get(label)!;
    // Lacking a class is worse than any imbalance, and worst in training.
    const lack = items > 0 ? 0 : split === 'train' ? 3e9 : 1e9;
    return (items - expected) ** 2 / expected + lack;
  };
  const costOfAdding = (split: Split, { labels }: Group) => {
    let sum = 0;
    for (const [label, items] of labels) {
      const before = counts[split].get(label) ?? 0;
      sum += cost(split, label, before + items) - cost(split, label, before);
    }
    return sum;
  };

  const open = SPLITS.filter((split) => shares[split] > 0);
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
