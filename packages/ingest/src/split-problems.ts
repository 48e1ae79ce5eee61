import { compareText, type DataSummary, SPLITS } from '@threadwise/contracts';
import { quoteAll } from './quote.ts';

export interface SplitProblem {
  /** Training or scoring would be impossible. */
  fatal: boolean;
  message: string;
}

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
  return SPLITS.flatMap((split) => {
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
    const message = `The ${split} split has no item labelled ${quoteAll(absent)}, ${effect}. ${remedy} A rare label can be merged with data.mergeLabels.`;
    return [{ fatal, message }];
  });
}
