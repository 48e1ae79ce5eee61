import { type Results, SCORE_NAMES, type SystemResult } from '@threadwise/contracts';
import { unseenCount } from '@threadwise/labels';
import { evidence, gap, margin, pIs, shortage } from './evidence.ts';
import { counted, fixed, listed, spread, wholeLabel } from './wording.ts';

// The sentences of the answer that say which system is best, whatever context does.

export function bestOf({ verdict, systems }: Results): SystemResult | undefined {
  return systems.find(({ name }) => name === verdict.headline);
}

export function bestSystem(results: Results): string | null {
  const best = bestOf(results);
  if (!best) return null;
  const majority = results.systems.find(({ model }) => model === 'majority');
  const { seen, splits } = results.data;
  const { items, threads } = seen
    ? { items: unseenCount(seen.test), threads: seen.test.scoredThreads }
    : splits.test;
  const test =
    counted(items, 'test item') + (results.data.hasReplies ? ` in ${counted(threads, 'thread')}` : '');
  return (
    // Without replies, the headline has named it.
    (results.data.hasReplies ? `The best system on validation is ${best.name}. ` : '') +
    `On ${test} its ${SCORE_NAMES[results.task]} is ` +
    `${spread(best.score)} (${runsBehind(best)})` +
    (majority
      ? `; always guessing the commonest ${wholeLabel(results)} scores ${fixed(majority.score.mean)}.`
      : '.')
  );
}

export function annotators({ data: { agreement }, task }: Results): string | null {
  if (!agreement) return null;
  const { messages, alpha, test } = agreement;
  const where = test ? counted(test.items, 'test item') : 'them';
  return (
    `On the ${counted(messages, 'message')} with several votes, ${alpha === null ? 'all votes are the same' : `Krippendorff's alpha is ${fixed(alpha, 2)}`}. ` +
    `On ${where}, one annotator has a ${SCORE_NAMES[task]} of ${fixed((test ?? agreement).annotatorScore)} against the majority of the others.`
  );
}

export function bestEnsemble(results: Results): string | null {
  const best = bestOf(results);
  if (!best?.ensemble) return null;
  const { score, validationScore } = best.ensemble;
  return (
    `As an ensemble, the runs of ${best.name} score ${fixed(validationScore)} on validation, where their mean is ` +
    `${fixed(best.validationScore!.mean)}, and ${fixed(score)} on test.`
  );
}

function runsBehind({ score, allRunsScore }: SystemResult): string {
  return score.n < allRunsScore.n
    ? `the best ${score.n} of ${allRunsScore.n} runs on validation`
    : counted(score.n, 'run');
}

/** How the best system fares against the next. */
export function lead(results: Results): string | null {
  const { lead } = results.verdict;
  if (!lead) return null;
  const sides = [lead.system, lead.against];
  const pair = results.resamples.pairs.find(
    ({ system, against }) => sides.includes(system) && sides.includes(against),
  );
  return [
    `Second on validation is ${lead.against}. On test, ${gap(lead, results)}.`,
    shortage(lead, results),
    evidence(lead, results),
    pair &&
      `Over the resampled splits, ${lead.system} scores ` +
        `${margin(pair.system === lead.system ? pair.difference : -pair.difference)} ${lead.against} (Welch's ${pIs(pair.p)}).`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Where one of the first two was scored by cross-validation and the other on the validation split. */
export function unlikeScores({ verdict: { lead }, systems, data }: Results): string | null {
  const sides = systems.filter(({ name }) => name === lead?.system || name === lead?.against);
  const onFolds = sides.find(({ folds }) => folds !== null);
  const onSplit = sides.find(({ folds }) => folds === null);
  if (!onFolds || !onSplit) return null;
  const { train, validation } = data.splits;
  return (
    `The ranking on validation compares unlike scores: that of ${onSplit.name} is from the ` +
    `${counted(validation.items, 'item')} of the validation split, and that of ${onFolds.name} is a mean over ` +
    `${onFolds.folds!} folds of ${counted(train.items + validation.items, 'item')}.`
  );
}

export function meanOverSubsets({ subsets }: Results): string | null {
  if (subsets.length === 0) return null;
  const names = (inMean: boolean) => subsets.filter((one) => one.inMean === inMean).map(({ name }) => name);
  return (
    `Each system is scored on each subset apart. Scores are the unweighted mean over ${listed(names(true))}` +
    (names(false).length > 0 ? `, without ${listed(names(false), 'or')}.` : '.')
  );
}
