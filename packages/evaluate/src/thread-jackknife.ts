import { MINIMUM_THREADS } from '@threadwise/contracts';
import { countItem, tallyOf, taskScorer } from '@threadwise/labels';
import { groupBy, mean, sum } from '@threadwise/lists';
import type { Experiment, Run, System, TestSet } from './experiment.ts';
import { varianceOfMean } from './spread.ts';
import { satterthwaite, type Variance } from './t-test.ts';

/** How the difference of two mean scores would vary on other test threads, with the runs held fixed. */
export interface ThreadVariance extends Variance {
  /** The part of `variance` in which a system's runs differ from each other, which their spread shows too. */
  runNoise: number;
}

/**
 * Leaves out one conversation at a time. Where a few hold most of the items, this errs on the wide side and the
 * bootstrap on the narrow. For a mean over subsets, each is a stratum. Null with too few threads.
 */
export function threadJackknife(
  subsets: readonly Pick<Experiment, 'systems' | 'test'>[],
  a: System,
  b: System,
  isPaired = false,
): ThreadVariance | null {
  const strata: ThreadVariance[] = [];
  for (const { systems, test } of subsets) {
    const threads = [...groupBy(test.conversations.keys(), (item) => test.conversations[item]).values()];
    if (threads.length < MINIMUM_THREADS) return null;
    const shiftsOf = ({ name }: System) => {
      const { runs, reported } = systems.find((system) => system.name === name)!;
      return (isPaired ? runs : reported).map((run) => shifts(run, test, threads));
    };
    strata.push(stratum(shiftsOf(a), shiftsOf(b), threads, isPaired));
  }
  const { variance, df } = satterthwaite(strata);
  return {
    variance: variance / strata.length ** 2,
    runNoise: sum(strata, (one) => one.runNoise) / strata.length ** 2,
    df,
  };
}

/** `a` and `b` hold the shifts of each side: [run][thread]. */
function stratum(
  a: number[][],
  b: number[][],
  threads: readonly number[][],
  isPaired: boolean,
): ThreadVariance {
  let variance = 0;
  let runNoise = 0;
  for (const thread of threads.keys()) {
    const sides = [a, b].map((runs) => runs.map((shift) => shift[thread]!));
    variance += (mean(sides[0]!) - mean(sides[1]!)) ** 2;
    runNoise += isPaired
      ? varianceOfMean(sides[0]!.map((shift, seed) => shift - sides[1]![seed]!))
      : sum(sides, varianceOfMean);
  }
  const scale = 1 - 1 / threads.length;
  // Kish's effective number of threads: a few long ones count as few, however many short ones lie beside them.
  const effective = sum(threads, ({ length }) => length) ** 2 / sum(threads, ({ length }) => length ** 2);
  return { variance: scale * variance, runNoise: scale * runNoise, df: Math.max(1, effective - 1) };
}

/** How far a run's score moves without each thread. */
function shifts({ predicted }: Run, { index, truth }: TestSet, threads: readonly number[][]): number[] {
  const whole = tallyOf(index, truth, predicted);
  const score = taskScorer(index, whole);
  const wholeScore = score(whole);
  const rest = whole.slice();
  const remove = (cell: number, amount: number) => (rest[cell]! -= amount);
  return threads.map((items) => {
    rest.set(whole);
    for (const item of items) countItem(index, truth[item]!, predicted[item]!, remove);
    return score(rest) - wholeScore;
  });
}
