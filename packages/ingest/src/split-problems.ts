import { type DataSummary, MINIMUM_THREADS, type Split, SPLITS } from '@threadwise/contracts';
import { unseenCount } from '@threadwise/labels';
import { quote, quoteAll } from '@threadwise/readers';
import { distance } from 'fastest-levenshtein';
import { classCounts } from './classes.ts';

export interface SplitProblem {
  /** Training or scoring would be impossible. */
  fatal: boolean;
  message: string;
}

const TIMES_COMMONER = 5;
/** With fewer, one item is worth over two points of accuracy. */
const FEW_HELD_OUT_ITEMS = 50;
/** As many as the warning names. */
const MOST_LABELS_CHECKED = 12;

const REMEDIES: Record<DataSummary['splitMethod'], string> = {
  given:
    'Change the given splits, or split anew with data.split.method: hashed (data.split.pool can keep a given test split).',
  hashed:
    'Try another data.split.seed, raise its share in data.split.shares, or label more threads. data.split.method: stratified balances the labels, but any later edit can then move threads between splits.',
  stratified: 'A thread is never divided, so label more threads, or check data.split.shares.',
};

/** `needed` are the splits that may not be empty. */
export function splitProblems(
  { splits, splitMethod, repairs, labelling, seen }: DataSummary,
  needed: readonly Split[] = SPLITS,
): SplitProblem[] {
  const counts = SPLITS.flatMap((split) => splits[split].labels);
  const labels = [...new Set(counts.map(({ label }) => label))];
  if (labels.length < 2) {
    const found =
      labels.length === 0 ? 'The data has no items' : `Every item has the label ${quoteAll(labels)}`;
    const roots = repairs.some(({ kind }) => kind === 'labelled-initial-claim');
    const remedy = roots
      ? 'Label more replies, or set data.targets: all to classify the labelled initial claims.'
      : 'Label more messages, or check data.columns.label and data.mergeLabels.';
    return [{ fatal: true, message: `${found}, but two classes are needed. ${remedy}` }];
  }

  const remedy = repairs.find(({ kind }) => kind === 'shared-parent')?.rule ?? REMEDIES[splitMethod];
  const totals = classCounts(labelling, counts);
  const problems = SPLITS.flatMap((split) => {
    const { labels } = splits[split];
    if (labels.length === 0) {
      return needed.includes(split)
        ? [{ fatal: true, message: `The ${split} split is empty. ${remedy}` }]
        : [];
    }
    // A combination of classes that a split lacks is usual, and no problem.
    const present = classCounts(labelling, labels);
    const absent = [...totals.keys()].filter((name) => !present.has(name));
    const fatal = split === 'train' && labels.length < 2;
    if (absent.length === 0) {
      const message = `Every item of the train split has the label ${quote(labels[0]!.label)}, which leaves one class to learn. ${remedy}`;
      return fatal ? [{ fatal, message }] : [];
    }
    const effect = fatal
      ? 'which leaves one class to learn'
      : split === 'train'
        ? 'which no model can then predict'
        : 'so its scores say nothing of that';
    const message = `The ${split} split has no item labelled ${quoteAll(absent)}, ${effect}.${typoHint(absent, totals)} ${remedy} A rare label can be merged with data.mergeLabels.`;
    return [{ fatal, message }];
  });
  for (const split of ['validation', 'test'] as const) {
    if (!seen || seen[split].enoughUnseen || !needed.includes(split)) continue;
    const message =
      `Training has seen ${seen[split].items - unseenCount(seen[split])} of the ${seen[split].items} ${split} items. The rest are too few, or of one class, so there will be no verdict. ` +
      (seen[split].inTrainingThread > 0
        ? 'Keep each thread in one split, as data.split.method: hashed does.'
        : 'Keep the label of only one copy of each text, or label messages that differ more.');
    problems.push({ fatal: false, message });
  }
  const { threads } = splits.test;
  if (threads > 0 && threads < MINIMUM_THREADS) {
    const method = splitMethod === 'given' ? ' with data.split.method: hashed' : '';
    const message =
      `The test split has ${threads} thread${threads === 1 ? '' : 's'}, and a verdict needs ${MINIMUM_THREADS}. ` +
      `Raise its share in data.split.shares${method}, or label more threads.`;
    problems.push({ fatal: false, message });
  }
  return problems;
}

/** For whoever is setting up an experiment. An empty split is one of `splitProblems`. */
export function smallSplitWarnings({ splits, features }: DataSummary, usesValidation = true): string[] {
  const effects = { validation: 'the choice of epoch and system', test: 'the scores' };
  return (['validation', 'test'] as const).flatMap((split) => {
    const { items, threads } = splits[split];
    if (split === 'validation' && !usesValidation) return [];
    if (items === 0 || items >= FEW_HELD_OUT_ITEMS) return [];
    const spread = features.includes('replies') ? ` in ${threads} thread${threads === 1 ? '' : 's'}` : '';
    return (
      `The ${split} split has only ${items} item${items === 1 ? '' : 's'}${spread}, so ${effects[split]} will owe much to chance. ` +
      `Label more, or enlarge that split, to reach ${FEW_HELD_OUT_ITEMS} items at the least.`
    );
  });
}

/** Points out the labels that are one edit from a far commoner one. Any two short labels, such as 0 and 1, are that close. */
function typoHint(labels: string[], totals: Map<string, number>): string {
  const hints = labels.slice(0, MOST_LABELS_CHECKED).map((label) => {
    const least = TIMES_COMMONER * totals.get(label)!;
    const meant = [...totals].find(
      ([other, items]) => items >= least && other.length > 2 && distance(label, other) === 1,
    );
    return meant ? ` ${quote(label)} may be a typo for ${quote(meant[0])}.` : '';
  });
  return hints.join('');
}
