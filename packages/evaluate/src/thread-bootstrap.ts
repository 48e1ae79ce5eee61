import { MINIMUM_THREADS } from '@threadwise/contracts';
import { countItem, tallyOf, tallyWidth, taskScorer } from '@threadwise/labels';
import { groupBy, mean, meanRow, sum } from '@threadwise/lists';
import { createRandom, type Random } from '@threadwise/random';
import jStat from 'jstat';
import type { Experiment, Run, System, TestSet } from './experiment.ts';

export type Interval = (a: System, b: System) => { low: number; high: number } | null;

/** Where the pipeline does not set them. */
const ROUNDS = 2000;

type Truth = Pick<TestSet, 'index' | 'truth'>;
type Predicted = Pick<Run, 'predicted'>;

/** What one thread adds to a tally: `counts[i]` to the cell `cells[i]`. */
interface ThreadCounts {
  cells: Int32Array;
  counts: Float64Array;
}

/**
 * Intervals for differences in the mean score. Replies in a thread share a topic and their errors, so whole threads
 * are drawn, and every system is scored on the same draw. For a mean over subsets, each is drawn from apart.
 */
export function threadBootstrap(
  subsets: readonly Pick<Experiment, 'systems' | 'test'>[],
  rounds: number,
  alpha: number,
): Interval {
  const threads = subsets.map(({ test: { conversations } }) => [
    ...groupBy(conversations.keys(), (item) => conversations[item]).values(),
  ]);
  if (threads.some(({ length }) => length < MINIMUM_THREADS)) return () => null;
  const random = createRandom('thread-bootstrap');
  const scores = subsets.map(({ systems, test }, i) =>
    resampledScores(systems, test, threads[i]!, rounds, random),
  );
  const count = sum(threads, ({ length }) => length);
  return (a, b) => {
    const differences = Float64Array.from({ length: rounds }, (_, round) =>
      mean(scores.map((of) => of.get(a.name)![round]! - of.get(b.name)![round]!)),
    );
    return middle(differences, count, alpha);
  };
}

/** The 95% interval of one run's own score. */
export function scoreInterval(
  test: Truth,
  predicted: Run['predicted'],
  threads: readonly number[][],
): ReturnType<Interval> {
  if (threads.length < MINIMUM_THREADS) return null;
  const system = { name: '', reported: [{ predicted }] };
  const scores = resampledScores([system], test, threads, ROUNDS, createRandom('thread-bootstrap'));
  return middle(scores.get('')!, threads.length);
}

/** One side of a comparison of two runs of a pipeline, on the items that they share. */
export interface Side extends Truth {
  reported: readonly Predicted[];
}

/** The 95% interval of the change in a mean over subsets. Each side has its own labels, and both get the same draws. */
export function changeInterval(
  subsets: readonly { before: Side; after: Side; threads: readonly number[][] }[],
): ReturnType<Interval> {
  if (subsets.some(({ threads }) => threads.length < MINIMUM_THREADS)) return null;
  const changes = subsets.map(({ before, after, threads }, subset) => {
    const [first, second] = [before, after].map((side) =>
      resampledScores([{ ...side, name: '' }], side, threads, ROUNDS, createRandom('change', subset)).get(
        '',
      )!,
    );
    return Array.from(second!, (score, round) => score - first![round]!);
  });
  return middle(
    Float64Array.from(meanRow(changes)),
    sum(subsets, ({ threads }) => threads.length),
  );
}

function middle(draws: Float64Array, threads: number, alpha = 0.05) {
  const rank = Math.floor(expandedTail(alpha, threads) * (draws.length - 1));
  draws.sort();
  return { low: draws[rank]!, high: draws[draws.length - 1 - rank]! };
}

/**
 * The share to cut from each end. The plain alpha / 2 gives too narrow an interval from few threads; this is the
 * expanded percentile interval, Φ(-√(n / (n - 1)) t), which is as wide as Student's on normal data.
 */
function expandedTail(alpha: number, n: number): number {
  return jStat.normal.cdf(Math.sqrt(n / (n - 1)) * jStat.studentt.inv(alpha / 2, n - 1), 0, 1);
}

/** Each system's score in each round, as a mean over its reported runs. */
function resampledScores(
  systems: readonly { name: string; reported: readonly Predicted[] }[],
  test: Truth,
  threads: readonly number[][],
  rounds: number,
  random: Random,
): Map<string, Float64Array> {
  const { index, truth } = test;
  const width = tallyWidth(index);
  const runs = systems.flatMap(({ reported }) => reported);
  const counts = threads.map((items) => countThread(items, test, runs, width));
  // The runs' tallies lie side by side.
  const tally = new Float64Array(runs.length * width);
  const scorers = runs.map(({ predicted }, run) => {
    const score = taskScorer(index, tallyOf(index, truth, predicted));
    const own = tally.subarray(run * width, (run + 1) * width);
    return () => score(own);
  });

  const scores = new Map(systems.map(({ name }) => [name, new Float64Array(rounds)]));
  const draws = new Int32Array(threads.length);
  for (let round = 0; round < rounds; round++) {
    draws.fill(0);
    for (let draw = 0; draw < threads.length; draw++) draws[random.below(threads.length)]!++;
    tally.fill(0);
    draws.forEach((times, thread) => {
      if (times > 0) addThread(tally, counts[thread]!, times);
    });
    let run = 0;
    for (const { name, reported } of systems)
      scores.get(name)![round] = mean(reported.map(() => scorers[run++]!()));
  }
  return scores;
}

function countThread(
  items: readonly number[],
  { index, truth }: Truth,
  runs: readonly Predicted[],
  width: number,
): ThreadCounts {
  const counts = new Map<number, number>();
  runs.forEach(({ predicted }, run) => {
    const add = (cell: number, amount: number) => {
      const at = run * width + cell;
      counts.set(at, (counts.get(at) ?? 0) + amount);
    };
    for (const item of items) countItem(index, truth[item]!, predicted[item]!, add);
  });
  return { cells: Int32Array.from(counts.keys()), counts: Float64Array.from(counts.values()) };
}

function addThread(tally: Float64Array, { cells, counts }: ThreadCounts, times: number): void {
  for (let i = 0; i < cells.length; i++) tally[cells[i]!]! += times * counts[i]!;
}
