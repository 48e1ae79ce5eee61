import {
  bySplit,
  type DataSummary,
  type Item,
  type Labelling,
  type Split,
  SPLITS,
  UserError,
} from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import { compareText } from '@threadwise/lists';
import { type Correction, count, labelKey, quote, quoteAll, type Repairs } from '@threadwise/readers';
import { classesOf } from './classes.ts';

/**
 * Replaces labels once they are merged and the items split, so that no correction moves a thread. The labels of
 * `splits`, and of the result, are made of the classes' keys.
 */
export function correctLabels(
  splits: Record<Split, Item[]>,
  corrections: ReadonlyMap<string, Correction>,
  labelling: Labelling,
  repairs: Repairs,
): { items: Record<Split, Item[]>; corrected: DataSummary['corrected'] } {
  const labels = new Set(SPLITS.flatMap((split) => splits[split].map(({ label }) => label)));
  const known = new Set([...labels].flatMap((label) => classesOf(labelling, label)));
  const keyed = (names: string[]) => joinLabel(labelling, names.map(labelKey));
  const labelOf = ({ place, names }: Correction) => {
    if (labelling.task === 'multi-target' && names.length !== labelling.targets.length)
      throw new UserError(
        `${place}: give a class for each of ${quoteAll(labelling.targets)}, in that order.`,
      );
    const unknown = classesOf(labelling, keyed(names)).find((name) => !known.has(name));
    if (unknown === undefined) return keyed(names);
    throw new UserError(
      `${place}: ${quote(unknown)} is no label of the data. Use one of ${quoteAll([...known].sort(compareText))}; a new class must first occur in the data itself.`,
    );
  };

  const corrected = { ...bySplit(() => 0), advised: [] as string[] };
  const idle = new Set(corrections.keys());
  const items = bySplit((split) =>
    splits[split].map((item) => {
      const correction = corrections.get(item.id);
      if (!correction) return item;
      idle.delete(item.id);
      const label = labelOf(correction);
      if (label === item.label) return item;
      corrected[split]++;
      if (split === 'test' && correction.suggested && label === keyed(correction.suggested))
        corrected.advised.push(item.id);
      return { ...item, label };
    }),
  );
  count(repairs, 'idle-correction', idle.size);
  return { items, corrected };
}
