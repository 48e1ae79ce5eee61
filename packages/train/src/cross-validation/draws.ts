import type { Grouped } from '@threadwise/contracts';
import { rowsByGroup } from '@threadwise/labels';
import { compareText, groupBy, tally } from '@threadwise/lists';
import type { Random } from '@threadwise/random';

/** The places of the items that were drawn and of the rest, each in ascending order. */
export interface Draw {
  drawn: number[];
  rest: number[];
}

/**
 * Of the g groups that have one label set, draws round(share · g) without replacement. A group with several label
 * sets counts under its commonest. Halves round to even, as in the Python of Ferreira and Vlachos.
 */
export function drawShare(items: readonly Grouped[], share: number, random: Random): Draw {
  const strata = groupBy(rowsByGroup(items), (rows) => commonest(rows.map((row) => items[row]!.label)));
  const drawn = new Set(
    [...strata.values()].flatMap((groups) =>
      random
        .shuffle(groups)
        .slice(0, roundToEven(share * groups.length))
        .flat(),
    ),
  );
  const places = [...items.keys()];
  return { drawn: places.filter((at) => drawn.has(at)), rest: places.filter((at) => !drawn.has(at)) };
}

function commonest(labels: readonly string[]): string {
  return [...tally(labels)].sort(([a, m], [b, n]) => n - m || compareText(a, b))[0]![0];
}

function roundToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}
