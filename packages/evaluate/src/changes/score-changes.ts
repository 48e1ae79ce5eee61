import type { RememberedPart } from '@threadwise/contracts';
import { indexLabels, scoresOf, tallyOf } from '@threadwise/labels';
import { groupBy, mean, sum } from '@threadwise/lists';
import { changeInterval, type Side } from '../thread-bootstrap.ts';

/** The same subset in two runs. */
export type PartPair = Record<'before' | 'after', RememberedPart>;

/** On the test items that both runs scored, each by its own labels. A score is a mean over the reported runs. */
export interface ScoreChange {
  items: number;
  before: number;
  after: number;
  difference: number;
  /** At 95%, by drawing the same whole threads for both. Null with too few of those. */
  interval: { low: number; high: number } | null;
}

export interface PredictionChange {
  id: string;
  subset: string | null;
  /** In the later run. */
  label: string;
  before: string;
  after: string;
}

/** From one system of the earlier run to one of the later. Null if they share no test item. */
export function scoreChange(pairs: readonly PartPair[], from: string, to: string): ScoreChange | null {
  const subsets = pairs
    .filter(({ after }) => after.inMean)
    .map((pair) => {
      const shared = sharedItems(pair);
      return {
        before: sideOf(
          pair.before,
          from,
          shared.map(([before]) => before),
        ),
        after: sideOf(
          pair.after,
          to,
          shared.map(([, after]) => after),
        ),
        threads: [
          ...groupBy(shared.keys(), (item) => pair.after.test.conversation[shared[item]![1]]).values(),
        ],
      };
    })
    .filter(({ threads }) => threads.length > 0);
  if (subsets.length === 0) return null;
  const [before, after] = (['before', 'after'] as const).map((side) =>
    mean(subsets.map((one) => meanScore(one[side]))),
  ) as [number, number];
  const items = sum(subsets, (one) => one.after.truth.length);
  return { items, before, after, difference: after - before, interval: changeInterval(subsets) };
}

/** Of the run of each system that is best on validation. */
export function predictionChanges(pair: PartPair, from: string, to: string): PredictionChange[] {
  const [first, second] = [runsOf(pair.before, from)[0]!, runsOf(pair.after, to)[0]!];
  const { subset, labels, test } = pair.after;
  return sharedItems(pair)
    .map(([i, j]) => ({
      id: test.id[j]!,
      subset,
      label: labels[test.truth[j]!]!,
      before: pair.before.labels[first[i]!]!,
      after: labels[second[j]!]!,
    }))
    .filter(({ before, after }) => before !== after);
}

/** Each with its place in both. */
function sharedItems({ before, after }: PartPair): [number, number][] {
  const places = new Map(before.test.id.map((id, place) => [id, place]));
  return after.test.id.flatMap((id, place): [number, number][] =>
    places.has(id) ? [[places.get(id)!, place]] : [],
  );
}

function runsOf({ systems }: RememberedPart, system: string): number[][] {
  return systems.find(({ name }) => name === system)!.runs;
}

function sideOf(part: RememberedPart, system: string, places: readonly number[]): Side {
  const index = indexLabels(part.labelling, part.labels);
  const atPlaces = (labels: number[]) =>
    Int32Array.from(places, (place) => index.numberOf(part.labels[labels[place]!]!)!);
  return {
    index,
    truth: atPlaces(part.test.truth),
    reported: runsOf(part, system).map((run) => ({ predicted: atPlaces(run) })),
  };
}

function meanScore({ index, truth, reported }: Side): number {
  return mean(reported.map(({ predicted }) => scoresOf(index, tallyOf(index, truth, predicted)).score));
}
