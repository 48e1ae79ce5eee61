import { MINIMUM_THREADS } from '@threadwise/contracts';
import { f1 } from '@threadwise/metrics';
import { createRandom } from '@threadwise/random';
import jStat from 'jstat';
import type { Run, System, TestSet } from './experiment.ts';
import { mean } from './spread.ts';

export type Interval = (a: System, b: System) => { low: number; high: number } | null;

/** What one thread adds to a tally: `counts[i]` to the cell `cells[i]`. */
interface ThreadCounts {
  cells: Int32Array;
  counts: Int32Array;
}

/**
 * Intervals for differences in mean macro-F1. Replies in a thread share a topic and their errors, so whole threads
 * are drawn, and every system is scored on the same draw.
 */
export function threadBootstrap(
  systems: readonly System[],
  test: TestSet,
  rounds: number,
  alpha: number,
): Interval {
  const threads = itemsByThread(test);
  if (threads.length < MINIMUM_THREADS) return () => null;
  const scores = resampledScores(systems, test, threads, rounds);
  const rank = Math.floor(expandedTail(alpha, threads.length) * (rounds - 1));
  return (a, b) => {
    const others = scores.get(b)!;
    const differences = scores.get(a)!.map((score, round) => score - others[round]!);
    differences.sort();
    return { low: differences[rank]!, high: differences[rounds - 1 - rank]! };
  };
}

/**
 * The share to cut from each end. The plain alpha / 2 gives too narrow an interval from few threads; this is the
 * expanded percentile interval, Φ(-√(n / (n - 1)) t), which is as wide as Student's on normal data.
 */
function expandedTail(alpha: number, n: number): number {
  return jStat.normal.cdf(Math.sqrt(n / (n - 1)) * jStat.studentt.inv(alpha / 2, n - 1), 0, 1);
}

function itemsByThread({ targets }: TestSet): number[][] {
  const threads = new Map<string, number[]>();
  targets.forEach(({ thread }, item) => {
    if (!threads.has(thread)) threads.set(thread, []);
    threads.get(thread)!.push(item);
  });
  return [...threads.values()];
}

/** Each system's macro-F1 in each round, as a mean over its reported runs. */
function resampledScores(
  systems: readonly System[],
  test: TestSet,
  threads: readonly number[][],
  rounds: number,
): Map<System, Float64Array> {
  // The tally is [run, class, 2]: true positives, then true plus predicted items. F1 needs no more.
  const width = 2 * test.classes.length;
  const runs = systems.flatMap(({ reported }) => reported);
  const counts = threads.map((items) => countThread(items, test.truth, runs, width));
  const divisors = runs.map(classesPresent);
  const tally = new Float64Array(runs.length * width);
  const macroF1 = (run: number) => {
    let sum = 0;
    for (let at = run * width; at < (run + 1) * width; at += 2) sum += f1(tally[at]!, tally[at + 1]!);
    return sum / divisors[run]!;
  };

  const scores = new Map(systems.map((system) => [system, new Float64Array(rounds)]));
  const random = createRandom('thread-bootstrap');
  const draws = new Int32Array(threads.length);
  for (let round = 0; round < rounds; round++) {
    draws.fill(0);
    for (let draw = 0; draw < threads.length; draw++) draws[random.below(threads.length)]!++;
    tally.fill(0);
    draws.forEach((times, thread) => {
      if (times > 0) addThread(tally, counts[thread]!, times);
    });
    let run = 0;
    for (const system of systems)
      scores.get(system)![round] = mean(system.reported.map(() => macroF1(run++)));
  }
  return scores;
}

function countThread(
  items: readonly number[],
  truth: Int32Array,
  runs: readonly Run[],
  width: number,
): ThreadCounts {
  const counts = new Map<number, number>();
  const add = (cell: number) => counts.set(cell, (counts.get(cell) ?? 0) + 1);
  runs.forEach(({ predicted }, run) => {
    for (const item of items) {
      const cell = run * width + 2 * truth[item]!;
      if (predicted[item] === truth[item]) add(cell);
      add(cell + 1);
      add(run * width + 2 * predicted[item]! + 1);
    }
  });
  return { cells: Int32Array.from(counts.keys()), counts: Int32Array.from(counts.values()) };
}

function addThread(tally: Float64Array, { cells, counts }: ThreadCounts, times: number): void {
  for (let i = 0; i < cells.length; i++) tally[cells[i]!]! += times * counts[i]!;
}

/**
 * A run's macro average keeps the classes that it has on the whole test split. Otherwise a draw that misses a rare
 * class would reward the system that never predicts it.
 */
function classesPresent({ confusion }: Run): number {
  return confusion.filter(
    (row, c) => row.some((items) => items > 0) || confusion.some((other) => other[c]! > 0),
  ).length;
}
