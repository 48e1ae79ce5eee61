import {
  bySplit,
  type DataSummary,
  type Item,
  type Labelling,
  type Split,
  UserError,
} from '@threadwise/contracts';
import { joinLabel } from '@threadwise/labels';
import { type Correction, count, parseList, quote, quoteAll, type Repairs } from '@threadwise/readers';
import type { Classes } from './labels.ts';

/**
 * Replaces labels once the items are split, so that no correction moves a thread. The labels of `splits`, and of the
 * result, are made of the classes' keys.
 */
export function correctLabels(
  splits: Record<Split, Item[]>,
  corrections: ReadonlyMap<string, Correction>,
  { labelling, keyOf }: { labelling: Labelling } & Pick<Classes, 'keyOf'>,
  repairs: Repairs,
): { items: Record<Split, Item[]>; corrected: DataSummary['corrected'] } {
  const keysIn = (cell: string) => namesIn(labelling, cell).map(keyOf);
  const labelOf = ({ place, value }: Correction) => {
    const names = namesIn(labelling, value);
    const unknown = names.find((name) => keyOf(name) === undefined);
    if (unknown !== undefined)
      throw new UserError(
        `${place}: ${quote(unknown)} is no label of the data. Check its spelling; a new class must first occur in the data itself.`,
      );
    if (labelling.task === 'multi-target' && names.length !== labelling.targets.length)
      throw new UserError(
        `${place}: give a class for each of ${quoteAll(labelling.targets)}, in that order.`,
      );
    return joinLabel(labelling, keysIn(value) as string[]);
  };

  const corrected = { ...bySplit(() => 0), advised: 0 };
  const idle = new Set(corrections.keys());
  const items = bySplit((split) =>
    splits[split].map((item) => {
      const correction = corrections.get(item.id);
      if (!correction) return item;
      idle.delete(item.id);
      const label = labelOf(correction);
      if (label === item.label) return item;
      corrected[split]++;
      const suggested = joinLabel(
        labelling,
        keysIn(correction.suggested).map((key) => key ?? ''),
      );
      if (split === 'test' && correction.suggested !== '' && label === suggested) corrected.advised++;
      return { ...item, label };
    }),
  );
  count(repairs, 'idle-correction', idle.size);
  return { items, corrected };
}

/** Several are written as a list, as `audit` writes them, or joined by commas. */
function namesIn({ task }: Labelling, cell: string): string[] {
  return task === 'single-label' ? [cell] : (parseList(cell)?.members ?? cell.split(','));
}
