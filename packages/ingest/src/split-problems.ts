import { compareText, type DataSummary, MINIMUM_THREADS, SPLITS } from '@threadwise/contracts';
import { distance } from 'fastest-levenshtein';
import { quote, quoteAll } from './quote.ts';

export interface SplitProblem {
  /** Training or scoring would be impossible. */
  fatal: boolean;
  message: string;
}

const TIMES_COMMONER = 5;
/** As many as the warning names. */
const MOST_LABELS_CHECKED = 12;

const REMEDIES: Record<DataSummary['splitMethod'], string> = {
  given:
    'Change the given splits, or split anew with data.split.method: stratified (data.split.pool can keep a given test split).',
  hashed: 'Set data.split.method: stratified, raise its share in data.split.shares, or label more threads.',
  stratified: 'A thread is never divided, so label more threads, or check data.split.shares.',
};

export function splitProblems({ splits, splitMethod, repairs }: DataSummary): SplitProblem[] {
  const labelsOf = (split: keyof typeof splits) => splits[split].labels.map(({ label }) => label);
  const classes = [...new Set(SPLITS.flatMap(labelsOf))].sort(compareText);
  if (classes.length < 2) {
    const found =
      classes.length === 0 ? 'The data has no items' : `Every item has the label ${quoteAll(classes)}`;
    const roots = repairs.some(({ kind }) => kind === 'labelled-initial-claim');
    const remedy = roots
      ? 'Label more replies, or set data.targets: all to classify the labelled initial claims.'
      : 'Label more messages, or check data.columns.label and data.mergeLabels.';
    return [{ fatal: true, message: `${found}, but two classes are needed. ${remedy}` }];
  }

  const remedy = repairs.find(({ kind }) => kind === 'shared-parent')?.rule ?? REMEDIES[splitMethod];
  const problems = SPLITS.flatMap((split) => {
    const present = new Set(labelsOf(split));
    if (present.size === 0) return [{ fatal: true, message: `The ${split} split is empty. ${remedy}` }];
    const absent = classes.filter((label) => !present.has(label));
    if (absent.length === 0) return [];
    const fatal = split === 'train' && present.size < 2;
    const effect = fatal
      ? 'which leaves one class to learn'
      : split === 'train'
        ? 'which no model can then predict'
        : 'so its scores say nothing of that';
    const message = `The ${split} split has no item labelled ${quoteAll(absent)}, ${effect}.${typoHint(absent, splits)} ${remedy} A rare label can be merged with data.mergeLabels.`;
    return [{ fatal, message }];
  });
  const { threads } = splits.test;
  if (threads > 0 && threads < MINIMUM_THREADS) {
    const method = splitMethod === 'stratified' ? '' : ' with data.split.method: stratified';
    const message =
      `The test split has ${threads} thread${threads === 1 ? '' : 's'}, and a verdict needs ${MINIMUM_THREADS}. ` +
      `Raise its share in data.split.shares${method}, or label more threads.`;
    problems.push({ fatal: false, message });
  }
  return problems;
}

/** Points out the labels that are one edit from a far commoner one. Any two short labels, such as 0 and 1, are that close. */
function typoHint(labels: string[], splits: DataSummary['splits']): string {
  const totals = new Map<string, number>();
  for (const { label, items } of SPLITS.flatMap((split) => splits[split].labels))
    totals.set(label, (totals.get(label) ?? 0) + items);
  const hints = labels.slice(0, MOST_LABELS_CHECKED).map((label) => {
    const least = TIMES_COMMONER * totals.get(label)!;
    const meant = [...totals].find(
      ([other, items]) => items >= least && other.length > 2 && distance(label, other) === 1,
    );
    return meant ? ` ${quote(label)} may be a typo for ${quote(meant[0])}.` : '';
  });
  return hints.join('');
}
