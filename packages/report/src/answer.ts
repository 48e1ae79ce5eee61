import type { Control, Finding, Results, SystemResult, Verdict } from '@threadwise/contracts';
import { counted, fixed, interval, listed, percent, pValue, spread } from './wording.ts';

/** The verdict in plain words. It words what the results say and decides nothing itself. */
export interface Answer {
  headline: string;
  paragraphs: string[];
}

const TESTS = { aso: 'ASO', tTest: 'the t-test', bootstrap: 'the bootstrap over test threads' };

const SPOILT: Record<Control, string> = {
  'shuffled-authors': 'Shuffling the authors',
  'shuffled-times': 'Shuffling the times',
  'no-text': 'Hiding the text',
};

export function answer(results: Results): Answer {
  const { context, parent, controls } = results.verdict;
  const { unseenClasses } = results.data;
  const paragraphs = [
    bestSystem(results),
    context
      ? `${gap(context, results)}. ${evidence(context, results)}${confounds(context)}`
      : 'To find out, run two inputs with one encoder, such as pair and tc+u.',
    parent &&
      `Reading the parent ${effect(parent, 'helped', 'hurt')}: ${gap(parent, results)}.${confounds(parent)}`,
    ...controls.map((control) => controlFinding(control, results)),
    unseenClasses.length > 0 &&
      `No training item is labelled ${listed(unseenClasses.map(quoted), 'or')}, so no trained system gets such test items right.`,
  ];
  return { headline: headline(results), paragraphs: paragraphs.filter((text) => typeof text === 'string') };
}

function headline({ verdict: { context }, systems }: Results): string {
  if (!context) return 'This run does not test whether context helps.';
  // PAIR reads some context itself, so no gain over it does not mean that context is of no use.
  const beyond =
    systems.find(({ name }) => name === context.against)?.input === 'pair' ? ' beyond the parent' : '';
  switch (context.outcome) {
    case 'better':
      return `Context helped: ${fixed(context.difference)} points of macro-F1 over ${context.against}.`;
    case 'worse':
      return `Context${beyond} hurt: ${fixed(-context.difference)} points of macro-F1 under ${context.against}.`;
    case 'unclear':
      return `Context${beyond} made no clear difference.`;
    case 'too-few-runs':
      return `The runs are too few to say whether context${beyond} helped.`;
    case 'too-few-threads':
      return `The test threads are too few to say whether context${beyond} helped.`;
  }
}

function bestSystem({ verdict, systems, data }: Results): string | null {
  const best = systems.find(({ name }) => name === verdict.headline);
  if (!best) return null;
  const majority = systems.find(({ model }) => model === 'majority');
  const { items, threads } = data.splits.test;
  return (
    `The best system on validation is ${best.name}. On ${counted(items, 'test item')} in ` +
    `${counted(threads, 'thread')} its macro-F1 is ${spread(best.macroF1)} (${runsBehind(best)})` +
    (majority ? `; always guessing the commonest label scores ${fixed(majority.macroF1.mean)}.` : '.')
  );
}

function runsBehind({ macroF1, allRunsMacroF1 }: SystemResult): string {
  return macroF1.n < allRunsMacroF1.n
    ? `the best ${macroF1.n} of ${allRunsMacroF1.n} runs on validation`
    : counted(macroF1.n, 'run');
}

function gap({ system, against, difference, bootstrap }: Finding, { significance }: Results): string {
  const size =
    difference === 0
      ? 'the same as'
      : `${fixed(Math.abs(difference))} points ${difference > 0 ? 'above' : 'below'}`;
  const range = bootstrap
    ? ` (${percent(significance.intervalPercent)} interval ${interval(bootstrap)})`
    : '';
  return `${system} scores ${size} ${against}${range}`;
}

/** How surely, and on which tests. */
function evidence(finding: Finding, { significance }: Results): string {
  const { outcome, supportedBy, aso, tTest, difference } = finding;
  const support =
    supportedBy.length > 0
      ? `Only ${listed(supportedBy.map((test) => TESTS[test]))} ${supportedBy.length > 1 ? 'find' : 'finds'} this difference`
      : undefined;
  if (outcome === 'too-few-runs') {
    return (
      `ASO and the t-test need ${significance.minimumRuns} reported runs of each system: add seeds.` +
      (support ? ` ${support}, and it does not show how much another seed would change it.` : '')
    );
  }
  if (outcome === 'too-few-threads') {
    return (
      `The bootstrap needs ${significance.minimumThreads} test threads: add data, or enlarge the test split.` +
      (support ? ` ${support}, and other threads might not show it.` : '')
    );
  }
  if (outcome === 'unclear') {
    return support
      ? `${support}; a verdict needs ASO, the t-test and the bootstrap to agree.`
      : 'None of the three tests (ASO, the t-test, the bootstrap over test threads) finds a difference, which does not prove that there is none.';
  }
  const bound = difference > 0 ? aso!.epsilonMin : aso!.reverseEpsilonMin;
  const p = pValue(tTest!.adjustedP).replace(/^\d/, '= $&');
  return (
    `All three tests agree: ${TESTS.aso} (ε = ${fixed(bound, 2)}, under ${significance.tau}), ` +
    `${TESTS.tTest} (corrected p ${p}) and ${TESTS.bootstrap}.`
  );
}

function confounds({ differingSettings }: Finding): string {
  return differingSettings.length > 0
    ? ` The two were also trained with different settings: ${listed(differingSettings)}.`
    : '';
}

function effect({ outcome }: Finding, better: string, worse: string): string {
  return {
    better,
    worse,
    unclear: 'made no clear difference',
    'too-few-runs': 'has too few runs for a verdict',
    'too-few-threads': 'has too few test threads for a verdict',
  }[outcome];
}

function controlFinding(finding: Verdict['controls'][number], results: Results): string | null {
  const { control, againstIntact: intact, againstBaseline: baseline } = finding;
  const sentences = [
    intact &&
      `${SPOILT[control]} ${effect(intact, 'raised the score', 'lowered the score')}: ${gap(intact, results)}.`,
    baseline &&
      (baseline.outcome === 'better'
        ? `A gain survives ${SPOILT[control].toLowerCase()}: ${gap(baseline, results)}.`
        : `${intact ? 'It' : `The control ${finding.system}`} is not shown to beat ${baseline.against}.`),
  ].filter((sentence) => sentence !== null);
  return sentences.length > 0 ? sentences.join(' ') : null;
}

function quoted(label: string): string {
  return `"${label}"`;
}
