import type { Labelling } from '@threadwise/contracts';
import { compareText, mean, sum, tally } from '@threadwise/lists';
import { joinLabel, labelParts } from './label-parts.ts';
import { taskScore } from './task-score.ts';

/** Several annotators' labels for one message. */

/** For the class, for each target, or for each label (on, or '' for off): what each vote says. */
function questions(labelling: Labelling, votes: readonly string[]): string[][] {
  const parts = votes.map((vote) => labelParts(labelling, vote));
  if (labelling.task !== 'multilabel') return parts[0]!.map((_, target) => parts.map((own) => own[target]!));
  return [...new Set(parts.flat())]
    .sort(compareText)
    .map((name) => parts.map((own) => (own.includes(name) ? name : '')));
}

/** The commonest answer to each question. Null if there is a tie, unless `breakTie` chooses. */
export function majority(
  labelling: Labelling,
  votes: readonly string[],
  breakTie?: (tied: string[]) => string,
): string | null {
  const answers: string[] = [];
  for (const given of questions(labelling, votes)) {
    const counts = [...tally(given)].sort(([a, m], [b, n]) => n - m || compareText(a, b));
    const tied = counts.flatMap(([answer, count]) => (count === counts[0]![1] ? answer : []));
    if (tied.length > 1 && !breakTie) return null;
    answers.push(tied.length > 1 ? breakTie!(tied) : tied[0]!);
  }
  return joinLabel(labelling, answers.filter(Boolean));
}

/** Krippendorff's, for nominal data, as a mean over the labels or targets whose votes vary. Each ballot has two votes or more. */
export function alphaOf(labelling: Labelling, ballots: readonly string[][]): number | null {
  const votes = sum(ballots, ({ length }) => length);
  /** By question: the votes for each answer, and the pairs within a ballot that differ, weighted by 1 / (votes - 1). */
  const totals = new Map<string | number, { counts: Map<string, number>; differing: number }>();
  for (const ballot of ballots) {
    questions(labelling, ballot).forEach((given, target) => {
      const question = labelling.task === 'multilabel' ? given.find(Boolean)! : target;
      const total = totals.get(question) ?? { counts: new Map<string, number>(), differing: 0 };
      const counts = tally(given);
      total.differing += differingPairs(counts.values(), given.length) / (given.length - 1);
      for (const [answer, count] of counts) total.counts.set(answer, (total.counts.get(answer) ?? 0) + count);
      totals.set(question, total);
    });
  }
  const alphas = [...totals.values()].flatMap(({ counts, differing }) => {
    // A label is off in every ballot that does not name it.
    counts.delete('');
    const expected = differingPairs([...counts.values(), votes - sum([...counts.values()])], votes);
    return expected > 0 ? 1 - ((votes - 1) * differing) / expected : [];
  });
  return alphas.length > 0 ? mean(alphas.sort((a, b) => a - b)) : null;
}

function differingPairs(counts: Iterable<number>, all: number): number {
  return all ** 2 - sum([...counts], (count) => count ** 2);
}

/** The task's score of each vote against the majority of the others. Their ties go to each side in turn, since to skip those would flatter. */
export function annotatorScore(labelling: Labelling, ballots: readonly string[][]): number {
  let turn = 0;
  const pick = (tied: string[]) => tied[turn % tied.length]!;
  const [truth, given]: [string[], string[]] = [[], []];
  for (const ballot of ballots) {
    for (const [vote, count] of tally(ballot)) {
      const others = ballot.toSpliced(ballot.indexOf(vote), 1);
      const sure = majority(labelling, others);
      for (let voter = 0; voter < count; voter++) {
        truth.push(sure ?? majority(labelling, others, pick)!);
        given.push(vote);
        if (sure === null) turn++;
      }
    }
  }
  return taskScore(labelling, truth, given);
}
