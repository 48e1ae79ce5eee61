import {
  type Control,
  type Finding,
  REACH,
  reachOf,
  readsBeyondParent,
  type Results,
  SCORE_NAMES,
  type SystemResult,
  type Verdict,
} from '@threadwise/contracts';
import { learntNothing } from '@threadwise/labels';
import {
  annotators,
  bestEnsemble,
  bestOf,
  bestSystem,
  lead,
  meanOverSubsets,
  unlikeScores,
} from './best-system.ts';
import { contrastsOf } from './contrasts.ts';
import { evidence, gap, reach, shortage, unlikeTables } from './evidence.ts';
import { leftOutOfTraining, setAside, tooFewUnseen } from './set-aside.ts';
import { counted, fixed, listed } from './wording.ts';

/** The verdict in plain words. It words what the results say and decides nothing itself. */
export interface Answer {
  headline: string;
  paragraphs: string[];
}

const ABLATIONS: Record<Control, string> = {
  'shuffled-authors': 'Shuffling the authors',
  'shuffled-times': 'Shuffling the times',
  'no-text': 'Hiding the text',
};

export function answer(results: Results): Answer {
  const shortOfUnseen = tooFewUnseen(results);
  if (shortOfUnseen.length > 0)
    return {
      headline: 'There is no verdict: training has seen too many of the held-out items.',
      paragraphs: shortOfUnseen,
    };

  const {
    context,
    contextAgainstSingle: single,
    parent,
    parentOnly,
    authorsAndTimes,
    controls,
  } = results.verdict;
  const { hasReplies, unseenClasses, unseenCombinationItems } = results.data;
  const unlearnt = nothingLearnt(results);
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
    annotators(results),
    setAside(results),
    leftOutOfTraining(results),
    unlikeScores(results),
    meanOverSubsets(results),
    context ? weighed(context) : lead(results),
    context && cutContext(context.system, results),
    !context && hasReplies && 'To test context, run two inputs with one encoder, such as pair and near.',
    single &&
      `On validation the message alone did better than ${context!.against}, so context must beat it too: ` +
        weighed(single),
    parentOnly && 'No test chain is longer than a message and its parent, so nothing further back is tested.',
    authorsAndTimes &&
      `Adding authors or times to the parent ${effect(authorsAndTimes, 'helped', 'hurt')}: ${briefly(authorsAndTimes, results)}`,
    parent &&
      !parentOnly &&
      `Reading the parent ${effect(parent, 'helped', 'hurt')}: ${briefly(parent, results)}`,
    ...controls.map((control) => controlFinding(control, results)),
    unlikeTables(contrastsOf(results), results),
    bestEnsemble(results),
    unseenClasses.length > 0 &&
      `No training item is labelled ${listed(unseenClasses.map(quoted), 'or')}, so no trained system gets such test items right.`,
    (unseenCombinationItems ?? 0) > 0 &&
      `The combination of labels of ${counted(unseenCombinationItems!, 'test item')} occurs in no training item. ` +
        'No label powerset can predict it.',
  ];
  return { headline: headline(results), paragraphs: paragraphs.filter((text) => typeof text === 'string') };
}

/** Where texts have no replies, there is no context to ask about. */
function ranking(results: Results): string {
  const best = bestOf(results);
  if (!best) return 'No system was trained, so none is chosen.';
  const score = `${results.subsets.length > 0 ? 'mean ' : ''}test ${SCORE_NAMES[results.task]}`;
  return `${best.name} is the best on validation, and has a ${score} of ${fixed(best.score.mean)}.`;
}

function headline(results: Results): string {
  const { task, verdict, data } = results;
  const { context, contextAgainstSingle: single } = verdict;
  if (!context) return data.hasReplies ? 'This run does not test whether context helps.' : ranking(results);
  // PAIR reads some context itself, so no gain over it does not mean that context is of no use.
  const beyond = partsOf(context.against, results).some(
    ({ input }) => input && reachOf(input) === REACH.parent,
  )
    ? ' beyond the parent'
    : '';
  const [subject, object] = verdict.parentOnly ? ['The parent', 'the parent'] : ['Context', 'context'];
  const { system, against, difference, confounds } = context;
  const margin = `${fixed(Math.abs(difference))} points of ${SCORE_NAMES[task]} ${difference > 0 ? 'over' : 'under'} ${against}`;
  const doubt = `${system} scored ${margin}, but the cause may be the settings (${listed(confounds)}) and not ${object}.`;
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
      return `${subject} helped: ${margin}.`;
    case 'worse':
      if (results.systems.find(({ name }) => name === system)?.model === 'structure')
        return `The structure alone led on validation, but on test it scored ${margin}.`;
      return confounds.length > 0 ? doubt : `${subject}${beyond} hurt: ${margin}.`;
    case 'unclear':
      return `${subject}${beyond} made no clear difference${confounds.length > 0 ? `, but the settings differ too (${listed(confounds)})` : ''}.`;
    case 'too-few-runs':
      return `The runs are too few to say whether ${object}${beyond} helped.`;
    case 'too-few-threads':
    case 'too-few-unseen':
      return `The test threads are too few to say whether ${object}${beyond} helped.`;
  }
}

/** A system itself, or the members of a combined one. */
function partsOf(name: string, { systems }: Results): SystemResult[] {
  const names = systems.find((system) => system.name === name)?.members?.map((member) => member.name) ?? [
    name,
  ];
  return systems.filter((system) => names.includes(system.name));
}

function cutContext(name: string, results: Results): string | null {
  const sentences = partsOf(name, results).flatMap(({ name, input, truncation, settings }) => {
    const kept = truncation?.test.contextKept ?? 100;
    if (kept >= 50) return [];
    const what = readsBeyondParent(input!) ? 'the text before the parent' : "the parent's text";
    return `In ${String(settings.maxTokens)} tokens, ${name} had room for only ${Math.round(kept)}% of ${what} that it asks for, so the rest was not tested. A larger maxTokens, up to the encoder's limit, would read more.`;
  });
  return sentences.join(' ') || null;
}

/** Of the systems that the answer rests on. */
function nothingLearnt(results: Results): string | null {
  const { systems, verdict, bestConstantScore } = results;
  const { context } = verdict;
  const names = systems
    .filter(({ name }) => [context?.system, context?.against, verdict.headline].includes(name))
    .filter(({ score }) => learntNothing(score.mean, bestConstantScore))
    .map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    `${listed(names)} did no better than giving every message the same answer, which can score ${fixed(bestConstantScore!)}, so ${names.length > 1 ? 'they seem' : 'it seems'} ` +
    (context
      ? 'to have learnt nothing, and the comparison says little about context. Train for longer (train.maxEpochs), or on more data.'
      : 'to have learnt nothing.')
  );
}

function briefly(finding: Finding, results: Results): string {
  return [`${gap(finding, results)}.`, reach(finding)].filter(Boolean).join(' ') + settingsNote(finding);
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
    'too-few-unseen': 'cannot be judged from so few unseen items',
    'too-few-threads': 'cannot be judged from so few test threads',
  }[outcome];
}

function controlFinding(finding: Verdict['controls'][number], results: Results): string | null {
  const { control, againstIntact: intact, againstBaseline: baseline } = finding;
  const ablation = ABLATIONS[control].toLowerCase();
  const sentences = [
    intact &&
      `${ABLATIONS[control]} ${effect(intact, 'raised the score', 'lowered the score')}: ${briefly(intact, results)}`,
    baseline &&
      (baseline.outcome === 'better'
        ? `A gain ${baseline.confounds.length > 0 ? 'may or may not survive' : 'survives'} ${ablation}: ${gap(baseline, results)}.`
        : `${intact?.differingSettings.length === 0 && !reach(intact) ? 'It' : `The control ${finding.system}`} is not shown to beat ${baseline.against}.`) +
        settingsNote(baseline),
  ].filter((sentence) => sentence !== null);
  return sentences.length > 0 ? sentences.join(' ') : null;
}

function quoted(label: string): string {
  return `"${label}"`;
}
