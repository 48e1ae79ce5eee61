import {
  type Comparison,
  type Contrast,
  type Evaluation,
  MINIMUM_THREADS,
  type Results,
} from '@threadwise/contracts';
import { compareText, mean } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { aso } from './aso.ts';
import { isDeterministic, predictAlike, type System, testScores } from './experiment.ts';
import type { TestJointly } from './joint-test.ts';
import { tTest } from './t-test.ts';
import type { Interval } from './thread-bootstrap.ts';

/** ASO calls any one score better than a lower one, so it needs a floor. */
const MINIMUM_RUNS = 3;
const TESTS = ['aso', 'tTest', 'bootstrap'] as const;

type Result = NonNullable<Comparison['aso']>['result'];
export type Compare = (system: System, against: System) => Contrast;

/**
 * Tests every system against the baseline, and all pairs. `compare` is for a pair that was chosen on validation: the
 * joint test alone gives its outcome, beside the three tests as the first of these tables that holds the pair has
 * them. Without an `interval`, training has seen too many of the held-out items, and nothing is tested.
 */
export function testSignificance(
  systems: readonly System[],
  baseline: System | undefined,
  interval: Interval | null,
  testJointly: TestJointly,
  settings: Evaluation,
): { significance: Results['significance']; compare: Compare } {
  const { alpha, tau, bootstrapRounds } = settings;
  const others = systems.filter((system) => system !== baseline);
  const pairs = systems.flatMap((system, i) =>
    systems.slice(0, i).map((against) => [system, against] as const),
  );
  const baselineK = others.filter((system) => baseline && testedOverSeeds(system, baseline)).length;
  const pairsK = pairs.filter(([a, b]) => testedOverSeeds(a, b)).length;
  const inTable = (a: System, b: System) =>
    comparison(a, b, a === baseline || b === baseline ? baselineK : pairsK, interval, settings);
  const compare: Compare = (a, b) => {
    const row = inTable(a, b);
    const joint = row.outcome.startsWith('too-few') ? null : testJointly(a, b);
    return { ...row, outcome: joint?.result ?? row.outcome, joint };
  };
  return {
    compare,
    significance: {
      baseline: baseline?.name ?? null,
      alpha,
      tau,
      intervalPercent: 100 - 100 * alpha,
      bootstrapRounds,
      minimumRuns: MINIMUM_RUNS,
      minimumThreads: MINIMUM_THREADS,
      againstBaseline: baseline ? others.map((system) => inTable(system, baseline)) : [],
      allPairs: pairs.map(([a, b]) => comparison(a, b, pairsK, interval, settings)),
    },
  };
}

function hasEnoughRuns(system: System): boolean {
  return isDeterministic(system) || system.reported.length >= MINIMUM_RUNS;
}

/** Whether ASO and the t-test apply. A deterministic system is a constant to them, and two leave nothing to test. */
function testedOverSeeds(...sides: [System, System]): boolean {
  return sides.every(hasEnoughRuns) && !sides.every(isDeterministic);
}

function comparison(
  system: System,
  against: System,
  corrections: number,
  interval: Interval | null,
  { alpha, tau }: Evaluation,
): Comparison {
  const [a, b] = [testScores(system), testScores(against)];
  const difference = mean(a) - mean(b);
  const enoughRuns = [system, against].every(hasEnoughRuns);
  const overSeeds = interval !== null && testedOverSeeds(system, against);
  const bounds = interval?.(system, against) ?? null;
  const tests = {
    aso: overSeeds ? asoResult(system, against, alpha / corrections, tau) : null,
    tTest: overSeeds ? tTestResult(a, b, alpha, corrections) : null,
    bootstrap: bounds && { ...bounds, result: resultOf(bounds.low > 0, bounds.high < 0) },
  };
  const direction = resultOf(difference > 0, difference < 0);
  const supportedBy =
    direction === 'unclear' ? [] : TESTS.filter((name) => tests[name]?.result === direction);
  const agreed = supportedBy.length === TESTS.filter((name) => tests[name]).length ? direction : 'unclear';
  return {
    system: system.name,
    against: against.name,
    difference,
    samePredictions: predictAlike(system, against),
    outcome: !interval
      ? 'too-few-unseen'
      : !enoughRuns
        ? 'too-few-runs'
        : !bounds
          ? 'too-few-threads'
          : agreed,
    supportedBy,
    corrections,
    ...tests,
  };
}

function asoResult(system: System, against: System, alpha: number, tau: number): Comparison['aso'] {
  // Resampling goes in the order of the names, so that a pair gets the same bounds whichever way round it is asked.
  const swap = compareText(system.name, against.name) > 0;
  const [first, second] = swap ? [against, system] : [system, against];
  const bounds = aso(testScores(first), testScores(second), alpha, createRandom('aso'));
  const [epsilonMin, reverseEpsilonMin] = swap
    ? [bounds.reverseEpsilonMin, bounds.epsilonMin]
    : [bounds.epsilonMin, bounds.reverseEpsilonMin];
  return { epsilonMin, reverseEpsilonMin, result: resultOf(epsilonMin < tau, reverseEpsilonMin < tau) };
}

function tTestResult(a: number[], b: number[], alpha: number, corrections: number): Comparison['tTest'] {
  const { t, df, p } = tTest(a, b);
  const adjustedP = Math.min(1, p * corrections);
  const differ = adjustedP < alpha;
  return { t, df, p, adjustedP, result: resultOf(differ && mean(a) > mean(b), differ && mean(a) < mean(b)) };
}

function resultOf(better: boolean, worse: boolean): Result {
  return better ? 'better' : worse ? 'worse' : 'unclear';
}
