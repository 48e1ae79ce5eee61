import { byScore, type ClassResults, type Labelling, type ScoreKey } from '@threadwise/contracts';
import {
  cutsOf,
  f1,
  precisionOf,
  rankingOf,
  recallOf,
  scoresOf,
  tallyLabels,
  trueCell,
} from '@threadwise/labels';
import { groupBy } from '@threadwise/lists';
import { scoreInterval } from './thread-bootstrap.ts';

type ClassScores = ClassResults['classes'][number];

export interface JudgedItem {
  thread: string | number;
  truth: string;
  predicted: string;
  /** Calibrated, by the shown columns. */
  probabilities: Record<string, number>;
}

/** More would only make the report larger. */
const MOST_CURVE_POINTS = 100;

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
export function scoreBatch(labelling: Labelling, items: readonly JudgedItem[]): BatchScores {
  const { index, tally } = tallyLabels(
    labelling,
    items.map(({ truth }) => truth),
    items.map(({ predicted }) => predicted),
  );
  const numbered = (key: 'truth' | 'predicted') =>
    Int32Array.from(items, (item) => index.numberOf(item[key])!);
  const truth = numbered('truth');
  const threads = [...groupBy(items.keys(), (item) => items[item]!.thread).values()];
  const scores = scoresOf(index, tally);
  return {
    items: items.length,
    threads: threads.length,
    score: scores.score,
    ...byScore((key) => scores[key]),
    interval: scoreInterval({ index, truth }, numbered('predicted'), threads),
    classes: scoreClasses(labelling, items),
  };
}

/** For each class that is true of an item, or predicted of one. */
export function scoreClasses(labelling: Labelling, items: readonly JudgedItem[]): ClassScores[] {
  const { index, tally } = tallyLabels(
    labelling,
    items.map(({ truth }) => truth),
    items.map(({ predicted }) => predicted),
  );
  const truths = items.map(({ truth }) => index.members[index.numberOf(truth)!]!);
  return index.classes.map(({ name: own, target }, c) => {
    const name = labelling.task === 'multi-target' ? `${labelling.targets[target]!}:${own}` : own;
    const cuts = cutsOf(
      truths.map((classes) => classes.includes(c)),
      items.map(({ probabilities }) => (Object.hasOwn(probabilities, name) ? probabilities[name]! : 0)),
    );
    const rises = cuts.filter(({ hits }, i) => hits > (cuts[i - 1]?.hits ?? 0));
    const stride = Math.ceil(rises.length / MOST_CURVE_POINTS);
    return {
      name,
      items: tally[trueCell(c)]!,
      precision: precisionOf(tally, c),
      recall: recallOf(tally, c),
      f1: f1(tally, c),
      ...rankingOf(cuts),
      curve: rises
        .filter((_, i) => (rises.length - 1 - i) % stride === 0)
        .map(({ recall, precision }) => ({ recall, precision })),
    };
  });
}
