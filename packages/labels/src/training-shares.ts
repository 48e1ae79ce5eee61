import {
  type DataSummary,
  type History,
  type LabelSpace,
  MODELS,
  type SystemKind,
} from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { columnCount, indicators } from './label-space.ts';
import { logitsOf, probabilities } from './probabilities.ts';

/** The power of its count by which each way of sampling divides a class's weight. */
const BALANCE: Partial<Record<string, number>> = {
  'class-weighted': 1,
  undersampled: 1,
  'root-weighted': 0.5,
};

/** How a model came to be. A store of any release holds these. */
export interface Training {
  kind: SystemKind;
  settings: History['settings'];
  /** Those of the training split. */
  labels: DataSummary['splits']['train']['labels'];
}

/** How often each column is on among the training items, and how often the model's loss made it seem to be. */
export function trainingShares(
  space: LabelSpace,
  { kind, settings, labels }: Training,
): { actual: number[]; apparent: number[] } {
  const actual = sharesOf(space, labels);
  if (kind === 'combined') {
    const logits = logitsOf(space, actual).map((logit) => (1 - Number(settings.balance)) * logit);
    return { actual, apparent: probabilities(space, logits) };
  }
  if (MODELS[kind].balanced) return { actual, apparent: actual.map(() => 0.5) };
  const power = BALANCE[String(settings.sampling)];
  if (power === undefined) return { actual, apparent: actual };
  // An encoder balances whole labels, which may be combinations.
  const total = sum(labels, ({ items }) => items);
  const balanced = labels.map(({ label, items }) => ({ label, items: total * items ** (1 - power) }));
  return { actual, apparent: sharesOf(space, balanced) };
}

/** Half an item more on each side keeps every share between 0 and 1. */
export function sharesOf(space: LabelSpace, labels: Training['labels']): number[] {
  const counts = new Array<number>(columnCount(space)).fill(0.5);
  for (const { label, items } of labels)
    indicators(space, label).forEach((on, column) => (counts[column]! += on * items));
  const total = sum(labels, ({ items }) => items) + 1;
  return counts.map((count) => count / total);
}
