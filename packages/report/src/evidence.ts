import type { Comparison, Contrast, JointTest, Results } from '@threadwise/contracts';
import { fixed, interval, listed, percent, pValue, testUnit } from './wording.ts';

// The sentences that weigh one comparison.

export function gap(
  { system, against, difference, samePredictions, joint, bootstrap }: Contrast,
  { significance }: Results,
): string {
  if (samePredictions) return `${system} makes the same predictions as ${against}`;
  const bounds = joint ?? bootstrap;
  const range = bounds ? ` (${percent(significance.intervalPercent)} interval ${interval(bounds)})` : '';
  return `${system} scores ${margin(difference)} ${against}${range}`;
}

export function margin(difference: number): string {
  if (difference === 0) return 'the same as';
  return `${fixed(Math.abs(difference))} points ${difference > 0 ? 'above' : 'below'}`;
}

/** What a test lacked, and how to supply it. */
export function shortage({ outcome, system, against }: Comparison, results: Results): string | null {
  const { minimumRuns, minimumThreads } = results.significance;
  if (outcome === 'too-few-runs') {
    const ensemble = results.systems.find(
      ({ name, members, deterministic, runs }) =>
        [system, against].includes(name) && members && !deterministic && runs[0]!.seed === null,
    );
    if (ensemble)
      return `${ensemble.name} is one ensemble of all the seeds, so it cannot be tested over them.`;
    return `The tests over seeds need ${minimumRuns} reported runs of each system: add seeds.`;
  }
  return outcome === 'too-few-threads'
    ? `A verdict needs ${minimumThreads} test ${testUnit(results)}s: add data, or enlarge the test split.`
    : null;
}

/** How surely; and if it is unclear, what could have been seen and what would help. */
export function evidence(contrast: Contrast, results: Results): string | undefined {
  const { outcome, supportedBy, joint, samePredictions } = contrast;
  if (samePredictions) return undefined;
  const units = `${testUnit(results)}s`;
  if (!joint) {
    if (supportedBy.length === 0) return undefined;
    const tests = { aso: 'ASO', tTest: 'the t-test', bootstrap: `the bootstrap over test ${units}` };
    return (
      `Only ${listed(supportedBy.map((test) => tests[test]))} ${supportedBy.length > 1 ? 'find' : 'finds'} this difference, and ` +
      (outcome === 'too-few-runs'
        ? 'it does not show how much another seed would change it.'
        : `other ${units} might not show it.`)
    );
  }
  const basis = seedsMatter(joint)
    ? `The interval allows for other seeds and other test ${units} together (${pIs(joint.p)}).`
    : `No seed changes either score, so the interval allows only for other test ${units} (${pIs(joint.p)}).`;
  return [basis, reach(contrast), remedy(contrast, units)].filter(Boolean).join(' ');
}

function seedsMatter({ variance }: JointTest): boolean {
  return variance.seeds + variance.both > 0;
}

/** What an unclear outcome leaves open. */
export function reach({ joint }: Contrast): string | null {
  if (joint?.result !== 'unclear' || joint.standardError === 0) return null;
  return `A true difference of ${fixed(joint.detectable.now)} points would be found four times in five; a smaller one may have been missed.`;
}

function remedy(contrast: Contrast, units: string): string | null {
  if (!reach(contrast)) return null;
  const joint = contrast.joint!;
  const [seeds, threads] = [fixed(joint.detectable.twiceTheSeeds), fixed(joint.detectable.twiceTheThreads)];
  if (!seedsMatter(joint)) return `Twice the test ${units} would bring that down to ${threads} points.`;
  return joint.needs === 'seeds'
    ? `More seeds would help most: twice as many would bring that down to ${seeds} points, and twice the test ${units} to ${threads}.`
    : `More test ${units} would help most: twice as many would bring that down to ${threads} points, and twice the seeds to ${seeds}.`;
}

/** Why the marks and tables may read otherwise than the answer does on these comparisons. */
export function unlikeTables(contrasts: readonly Contrast[], results: Results): string | null {
  const agree = ({ aso, tTest, bootstrap, outcome }: Contrast) =>
    [aso, tTest, bootstrap].every((test) => !test || test.result === outcome);
  const differing = contrasts.filter((contrast) => contrast.joint && !agree(contrast));
  const pairs = (unclear: boolean) =>
    listed(
      differing
        .filter(({ outcome }) => (outcome === 'unclear') === unclear)
        .map(({ system, against }) => `${system} against ${against}`),
    );
  const [found, doubted] = [pairs(false), pairs(true)];
  const sentences = [
    found &&
      `The tests in the tables do not all find the difference for ${found}. They are separate tests, and those over seeds are ` +
        'corrected for every comparison in a table. This answer tests once what validation chose, and needs no correction.',
    doubted &&
      `A test in the tables finds a difference for ${doubted}, but each test there allows only for other seeds or only for ` +
        `other test ${testUnit(results)}s. This answer goes by its own interval, which allows for all that varies.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}

export function pIs(p: number): string {
  return `p ${pValue(p).replace(/^\d/, '= $&')}`;
}
