import type { Comparison, Results } from '@threadwise/contracts';
import { fixed, interval, listed, percent, pValue, testUnit } from './wording.ts';

// The sentences that weigh one comparison.

export function gap(
  { system, against, difference, samePredictions, bootstrap }: Comparison,
  { significance }: Results,
): string {
  if (samePredictions) return `${system} makes the same predictions as ${against}`;
  const range = bootstrap
    ? ` (${percent(significance.intervalPercent)} interval ${interval(bootstrap)})`
    : '';
  return `${system} scores ${margin(difference)} ${against}${range}`;
}

export function margin(difference: number): string {
  if (difference === 0) return 'the same as';
  return `${fixed(Math.abs(difference))} points ${difference > 0 ? 'above' : 'below'}`;
}

/** What a test lacked, and how to supply it. */
export function shortage({ outcome }: Comparison, results: Results): string | null {
  const { minimumRuns, minimumThreads } = results.significance;
  if (outcome === 'too-few-runs') {
    return `ASO and the t-test need ${minimumRuns} reported runs of each system: add seeds.`;
  }
  return outcome === 'too-few-threads'
    ? `The bootstrap needs ${minimumThreads} test ${testUnit(results)}s: add data, or enlarge the test split.`
    : null;
}

/** How surely, and on which tests. */
export function evidence(comparison: Comparison, results: Results): string | undefined {
  const { outcome, supportedBy, aso, tTest, difference, samePredictions } = comparison;
  if (samePredictions) return undefined;
  const units = `${testUnit(results)}s`;
  const tests = { aso: 'ASO', tTest: 'the t-test', bootstrap: `the bootstrap over test ${units}` };
  const support =
    supportedBy.length > 0
      ? `Only ${listed(supportedBy.map((test) => tests[test]))} ${supportedBy.length > 1 ? 'find' : 'finds'} this difference`
      : undefined;
  if (outcome === 'too-few-runs') {
    return support && `${support}, and it does not show how much another seed would change it.`;
  }
  if (outcome === 'too-few-threads') return support && `${support}, and other ${units} might not show it.`;
  if (aso === null || tTest === null) {
    return `No seed changes either score, so ${tests.bootstrap} decides alone, and finds ${outcome === 'unclear' ? 'no' : 'a'} difference.`;
  }
  if (outcome === 'unclear') {
    return support
      ? `${support}; a verdict needs ASO, the t-test and the bootstrap to agree.`
      : `None of the three tests (${Object.values(tests).join(', ')}) finds a difference, which does not prove that there is none.`;
  }
  const bound = difference > 0 ? aso.epsilonMin : aso.reverseEpsilonMin;
  return (
    `All three tests agree: ${tests.aso} (ε = ${fixed(bound, 2)}, under ${results.significance.tau}), ` +
    `${tests.tTest} (corrected ${pIs(tTest.adjustedP)}) and ${tests.bootstrap}.`
  );
}

export function pIs(p: number): string {
  return `p ${pValue(p).replace(/^\d/, '= $&')}`;
}
