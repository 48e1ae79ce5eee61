import type { Labelling, ScoreKey } from '@threadwise/contracts';
import {
  precisionOf,
  type Ranking,
  rankingOf,
  recallOf,
  scoresOf,
  tallyLabels,
  trueCell,
} from '@threadwise/labels';
import { groupBy } from '@threadwise/lists';
import { scoreInterval } from './thread-bootstrap.ts';

export interface ClassScores extends Ranking {
  /** As in a prediction's `probabilities`. */
  name: string;
  items: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface BatchScores extends Record<ScoreKey, number> {
  items: number;
  threads: number;
  /** The task's own: macro-F1, JSS or target F1. */
  score: number;
  /** At 95%, by drawing whole threads. Null with too few of those. */
  interval: { low: number; high: number } | null;
  classes: ClassScores[];
}

/** The scores of one model on labelled items. */
export function scoreBatch(
  labelling: Labelling,
  items: readonly {
    thread: string;
    truth: string;
    predicted: string;
    probabilities: Record<string, number>;
  }[],
): BatchScores {
  const { index, tally } = tallyLabels(
    labelling,
    items.map(({ truth }) => truth),
    items.map(({ predicted }) => predicted),
  );
  const numbered = (key: 'truth' | 'predicted') =>
    Int32Array.from(items, (item) => index.numberOf(item[key])!);
  const truth = numbered('truth');
  const threads = [...groupBy(items.keys(), (item) => items[item]!.thread).values()];
  const { classF1, ...scores } = scoresOf(index, tally);
  const classes = index.classes.map(({ name: own, target }, c): ClassScores => {
    const name = labelling.task === 'multi-target' ? `${labelling.targets[target]!}:${own}` : own;
    const isOn = Array.from(truth, (label) => index.members[label]!.includes(c));
    const probabilities = items.map(({ probabilities }) =>
      Object.hasOwn(probabilities, name) ? probabilities[name]! : 0,
    );
    return {
      name,
      items: tally[trueCell(c)]!,
      precision: precisionOf(tally, c),
      recall: recallOf(tally, c),
      f1: classF1[c]!,
      ...rankingOf(isOn, probabilities),
    };
  });
  const interval = scoreInterval({ index, truth }, numbered('predicted'), threads);
  return { items: items.length, threads: threads.length, ...scores, interval, classes };
}
