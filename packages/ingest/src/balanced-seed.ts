import { SPLITS } from '@threadwise/contracts';
import { compareText, groupBy, tally } from '@threadwise/lists';
import { classesOf } from './classes.ts';
import type { Data } from './ingest.ts';
import { asFractions, DEFAULT_SHARES, draw } from './split.ts';
import { imbalance } from './stratify.ts';

const MOST_SEEDS = 1000;
/** Seeds times threads, which bounds the time. The more threads there are, the less a seed matters. */
const MOST_DRAWS = 200_000;

/** The seed whose hashed split, with the default shares, gives each split most nearly its share of each class. */
export function balancedSeed({ splits, keys, summary: { labelling } }: Data): number {
  const items = SPLITS.flatMap((split) => {
    const threadOf = new Map(splits[split].messages.map(({ id, thread }) => [id, thread]));
    return splits[split].items.map(({ message, label }) => ({
      key: keys.get(threadOf.get(message)!)!,
      classes: classesOf(labelling, label).map((name) => `class ${name}`),
    }));
  });
  const classes = new Set(items.flatMap(({ classes }) => classes));
  const groups = [...groupBy(items, ({ key }) => key)]
    // Sorted, since the order of a sum changes its rounding.
    .sort(([a], [b]) => compareText(a, b))
    // The items count too, since a label set may be empty.
    .map(([key, members]) => ({
      key,
      strata: tally(members.flatMap(({ classes }) => ['items', ...classes])),
    }));

  const shares = asFractions(DEFAULT_SHARES);
  const costs = Array.from(
    { length: Math.min(MOST_SEEDS, Math.ceil(MOST_DRAWS / groups.length)) },
    (_, seed) => {
      const assigned = groups.map(({ key, strata }) => ({ strata, split: draw(key, shares, seed).split }));
      return imbalance(assigned, shares, classes);
    },
  );
  return costs.indexOf(Math.min(...costs));
}
