import type { JointTest } from '@threadwise/contracts';
import { argmax, mean } from '@threadwise/lists';
import jStat from 'jstat';
import { type Experiment, type System, testScores } from './experiment.ts';
import { varianceOfMean } from './spread.ts';
import { satterthwaite, twoSidedP, type Variance } from './t-test.ts';
import { threadJackknife } from './thread-jackknife.ts';

/** A difference is detectable if it would be found this often. */
const POWER = 0.8;

export type TestJointly = (system: System, against: System) => JointTest | null;

/** The variance of a difference in the mean score, in parts that add up. */
interface Parts {
  /** Which threads are on test: what all of a system's runs get right or wrong alike. */
  threads: number;
  /** Which seeds were drawn: what makes a run better on any thread. */
  seeds: number;
  /** What one run gets right or wrong on one thread. More of either averages it out. */
  both: number;
  threadDf: number;
  seedDf: number;
}

/**
 * One t-test of whether a difference would hold with other seeds on other threads. Runs and threads are crossed
 * random effects: the jackknife over threads and the spread of the runs each hold `both`, so it is counted once.
 * Null with too few threads.
 */
export function jointTest(
  subsets: readonly Pick<Experiment, 'systems' | 'test'>[],
  alpha: number,
): TestJointly {
  return (system, against) => {
    const isPaired = shareRuns(system, against, subsets[0]!.systems);
    const overThreads = threadJackknife(subsets, system, against, isPaired);
    if (!overThreads) return null;
    const overSeeds = isPaired ? pairedVariance(system, against) : seedVariance([system, against]);
    const both = overThreads.runNoise;
    const parts: Parts = {
      threads: Math.max(0, overThreads.variance - both),
      seeds: Math.max(0, overSeeds.variance - both),
      both,
      threadDf: overThreads.df,
      seedDf: overSeeds.df,
    };
    const difference = mean(testScores(system)) - mean(testScores(against));
    const { standardError, df, margin, detectable } = precision(parts, alpha);
    const [low, high] = [difference - margin, difference + margin];
    const twiceTheSeeds = precision(doubled(parts, 'seeds'), alpha).detectable;
    const twiceTheThreads = precision(doubled(parts, 'threads'), alpha).detectable;
    return {
      low,
      high,
      standardError,
      df,
      p: standardError > 0 ? twoSidedP(difference / standardError, df) : Number(difference === 0),
      result: low > 0 ? 'better' : high < 0 ? 'worse' : 'unclear',
      variance: { threads: parts.threads, seeds: parts.seeds, both },
      detectable: { now: detectable, twiceTheSeeds, twiceTheThreads },
      needs: twiceTheSeeds < twiceTheThreads ? 'seeds' : 'threads',
    };
  };
}

/** Whether both are made, seed for seed, of the runs of one system, whose luck then cancels. */
function shareRuns(a: System, b: System, all: readonly System[]): boolean {
  const isIn = ({ name, members = [name] }: System, part: System) => members.includes(part.name);
  const hasAll = ({ runs, reported }: System) =>
    reported.length === runs.length && runs.length === a.runs.length;
  return hasAll(a) && hasAll(b) && all.some((part) => part.runs.length > 1 && isIn(a, part) && isIn(b, part));
}

function pairedVariance(a: System, b: System): Variance {
  const differences = a.runs.map(({ scores }, seed) => scores.score - b.runs[seed]!.scores.score);
  return satterthwaite([{ variance: varianceOfMean(differences), df: differences.length - 1 }]);
}

/** Welch's variance and degrees of freedom. A deterministic system adds nothing. */
function seedVariance(sides: readonly System[]): Variance {
  return satterthwaite(
    sides.map((side) => ({
      variance: varianceOfMean(testScores(side)) + cutVariance(side),
      df: side.reported.length - 1,
    })),
  );
}

/**
 * The best k of n runs lie closer together than runs do, but which ones make the cut varies too. As for a trimmed
 * mean, that adds (1 - k / n) (mean - score at the cut)² / k.
 */
function cutVariance(system: System): number {
  const { runs, reported } = system;
  if (reported.length === runs.length) return 0;
  const last = reported[argmax(reported.map(({ history }) => -history!.validationScore))]!;
  const aboveCut = mean(testScores(system)) - last.scores.score;
  return ((1 - reported.length / runs.length) * aboveCut ** 2) / reported.length;
}

function precision({ threads, seeds, both, threadDf, seedDf }: Parts, alpha: number) {
  const { variance, df } = satterthwaite([
    { variance: threads + both, df: threadDf },
    { variance: seeds, df: seedDf },
  ]);
  const standardError = Math.sqrt(variance);
  // Two-sided, though a gain is claimed on one side only. The input that validation chooses tends to have had lucky
  // seeds, which are lucky on test too, and a one-sided test would claim a gain more often than alpha.
  const margin = jStat.studentt.inv(1 - alpha / 2, df) * standardError;
  return { standardError, df, margin, detectable: margin + jStat.studentt.inv(POWER, df) * standardError };
}

function doubled(parts: Parts, what: 'seeds' | 'threads'): Parts {
  const df = what === 'seeds' ? 'seedDf' : 'threadDf';
  return { ...parts, [what]: parts[what] / 2, both: parts.both / 2, [df]: 2 * parts[df] + 1 };
}
