import {
  type DataSummary,
  type History,
  type LabelSpace,
  type ModelName,
  MODELS,
} from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { columnCount, indicators } from './label-space.ts';

/** How a model came to be. A store of any release holds these. */
export interface Training {
  kind: ModelName;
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
  if (MODELS[kind].balanced) return { actual, apparent: actual.map(() => 0.5) };
  if (settings.sampling !== 'class-weighted' && settings.sampling !== 'undersampled')
    return { actual, apparent: actual };
  // An encoder balances whole labels, which may be combinations.
  const balanced = labels.map(({ label }) => ({ label, items: sum(labels, ({ items }) => items) }));
  return { actual, apparent: sharesOf(space, balanced) };
}

/** Half an item more on each side keeps every share between 0 and 1. */
function sharesOf(space: LabelSpace, labels: Training['labels']): number[] {
  const counts = new Array<number>(columnCount(space)).fill(0.5);
  for (const { label, items } of labels)
    indicators(space, label).forEach((on, column) => (counts[column]! += on * items));
  const total = sum(labels, ({ items }) => items) + 1;
  return counts.map((count) => count / total);
}
