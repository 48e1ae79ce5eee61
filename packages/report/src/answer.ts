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
  const { context, contextAgainstSingle: single, parent, controls } = results.verdict;
  const { unseenClasses } = results.data;
  const unlearnt = context && nothingLearnt(context, results);
  // More seeds are of no use to a system that has learnt nothing, and no advice is given twice.
  const advice = (finding: Finding) =>
    (unlearnt && finding.outcome === 'too-few-runs') ||
    (finding === single && finding.outcome === context!.outcome)
      ? null
      : shortage(finding, results);
  const weighed = (finding: Finding) =>
    [`${gap(finding, results)}.`, advice(finding), evidence(finding, results)].filter(Boolean).join(' ') +
    settingsNote(finding);
  const paragraphs = [
    unlearnt,
    bestSystem(results),
    context ? weighed(context) : 'To find out, run two inputs with one encoder, such as pair and tc+u.',
    single &&
      `On validation the message alone did better than ${context!.against}, so context must beat it too: ` +
        weighed(single),
    parent &&
      `Reading the parent ${effect(parent, 'helped', 'hurt')}: ${gap(parent, results)}.${settingsNote(parent)}`,
    ...controls.map((control) => controlFinding(control, results)),
    unseenClasses.length > 0 &&
      `No training item is labelled ${listed(unseenClasses.map(quoted), 'or')}, so no trained system gets such test items right.`,
  ];
  return { headline: headline(results), paragraphs: paragraphs.filter((text) => typeof text === 'string') };
}

function headline({ verdict: { context, contextAgainstSingle: single }, systems }: Results): string {
  if (!context) return 'This run does not test whether context helps.';
  // PAIR reads some context itself, so no gain over it does not mean that context is of no use.
  const beyond =
    systems.find(({ name }) => name === context.against)?.input === 'pair' ? ' beyond the parent' : '';
  const { system, against, difference, confounds } = context;
  const margin = `${fixed(Math.abs(difference))} points of macro-F1 ${difference > 0 ? 'over' : 'under'} ${against}`;
  const doubt = `${system} scored ${margin}, but the cause may be the settings (${listed(confounds)}) and not context.`;
  switch (context.outcome) {
    case 'better':
      if (confounds.length > 0) return doubt;
      if (single && single.outcome !== 'better') {
        const verb = single.outcome === 'worse' ? 'not' : 'is not shown to beat';
        return `${system} beats ${against}, but ${verb} the message alone.`;
      }
      if (single && single.confounds.length > 0) {
        return `${system} beats ${against}, but may beat the message alone only through its settings (${listed(single.confounds)}).`;
      }
      return `Context helped: ${margin}.`;
    case 'worse':
      return confounds.length > 0 ? doubt : `Context${beyond} hurt: ${margin}.`;
    case 'unclear':
      return `Context${beyond} made no clear difference${confounds.length > 0 ? `, but the settings differ too (${listed(confounds)})` : ''}.`;
    case 'too-few-runs':
      return `The runs are too few to say whether context${beyond} helped.`;
    case 'too-few-threads':
      return `The test threads are too few to say whether context${beyond} helped.`;
  }
}

/** A mean of equal scores can differ from them by rounding. */
const ROUNDING = 1e-9;

function nothingLearnt({ system, against }: Finding, { systems }: Results): string | null {
  const majority = systems.find(({ model }) => model === 'majority');
  if (!majority) return null;
  const names = systems
    .filter(({ name }) => name === system || name === against)
    .filter(({ macroF1 }) => macroF1.mean <= majority.macroF1.mean + ROUNDING)
    .map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    `${listed(names)} did no better than always guessing the commonest label, so ${names.length > 1 ? 'they seem' : 'it seems'} ` +
    'to have learnt nothing, and the comparison says little about context. Train for longer (train.maxEpochs), or on more data.'
  );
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

/** What a test lacked, and how to supply it. */
function shortage({ outcome }: Finding, { significance }: Results): string | null {
  if (outcome === 'too-few-runs') {
    return `ASO and the t-test need ${significance.minimumRuns} reported runs of each system: add seeds.`;
  }
  return outcome === 'too-few-threads'
    ? `The bootstrap needs ${significance.minimumThreads} test threads: add data, or enlarge the test split.`
    : null;
}

/** How surely, and on which tests. */
function evidence(finding: Finding, { significance }: Results): string | undefined {
  const { outcome, supportedBy, aso, tTest, difference } = finding;
  const support =
    supportedBy.length > 0
      ? `Only ${listed(supportedBy.map((test) => TESTS[test]))} ${supportedBy.length > 1 ? 'find' : 'finds'} this difference`
      : undefined;
  if (outcome === 'too-few-runs') {
    return support && `${support}, and it does not show how much another seed would change it.`;
  }
  if (outcome === 'too-few-threads') return support && `${support}, and other threads might not show it.`;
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

function settingsNote({ differingSettings, confounds }: Finding): string {
  if (confounds.length > 0) return ` The two were given different settings: ${listed(confounds)}.`;
  return differingSettings.length > 0 ? ` The two also differ in ${listed(differingSettings)}.` : '';
}

function effect({ outcome, confounds }: Finding, better: string, worse: string): string {
  if (confounds.length > 0) return 'cannot be judged apart from the settings';
  return {
    better,
    worse,
    unclear: 'made no clear difference',
    'too-few-runs': 'cannot be judged from so few runs',
    'too-few-threads': 'cannot be judged from so few test threads',
  }[outcome];
}

function controlFinding(finding: Verdict['controls'][number], results: Results): string | null {
  const { control, againstIntact: intact, againstBaseline: baseline } = finding;
  const spoiling = SPOILT[control].toLowerCase();
  const sentences = [
    intact &&
      `${SPOILT[control]} ${effect(intact, 'raised the score', 'lowered the score')}: ${gap(intact, results)}.${settingsNote(intact)}`,
    baseline &&
      (baseline.outcome === 'better'
        ? `A gain ${baseline.confounds.length > 0 ? 'may or may not survive' : 'survives'} ${spoiling}: ${gap(baseline, results)}.`
        : `${intact?.differingSettings.length === 0 ? 'It' : `The control ${finding.system}`} is not shown to beat ${baseline.against}.`) +
        settingsNote(baseline),
  ].filter((sentence) => sentence !== null);
  return sentences.length > 0 ? sentences.join(' ') : null;
}

function quoted(label: string): string {
  return `"${label}"`;
}
