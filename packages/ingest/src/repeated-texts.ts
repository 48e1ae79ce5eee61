import { type Labelling, SPLITS } from '@threadwise/contracts';
import { joinLabel, labelParts } from '@threadwise/labels';
import { compareText, groupBy, tally } from '@threadwise/lists';
import { count, type GivenItem, type Repairs } from '@threadwise/readers';
import { textKey } from '@threadwise/texts';
import type { Trees } from './forest.ts';

/**
 * In multilabel and multi-target data without replies, makes one item of those with the same text. It is the
 * one in the last given split, so that a given test split keeps its texts and training loses them.
 */
export function mergeRepeatedTexts(
  items: GivenItem[],
  labelling: Labelling,
  { messages, features }: Trees,
  repairs: Repairs,
): GivenItem[] {
  if (labelling.task === 'single-label' || features.includes('replies')) return items;
  const lateness = ({ split }: GivenItem) => (split === null ? -1 : SPLITS.indexOf(split));
  return [...groupBy(items, ({ message }) => textKey(messages.get(message)!.text))].flatMap(
    ([key, copies]) => {
      if (copies.length === 1 || key === null) return copies;
      const labels = tally(copies.map(({ label }) => label));
      count(repairs, 'repeated-text', copies.length - 1);
      if (labels.size > 1) count(repairs, 'conflicting-text');
      const [kept] = copies.sort((a, b) => lateness(b) - lateness(a) || compareText(a.id, b.id));
      return [{ ...kept!, label: mergedLabel(labelling, labels) }];
    },
  );
}

function mergedLabel(labelling: Labelling, labels: Map<string, number>): string {
  if (labelling.task === 'multi-target') {
    return [...labels].sort(([a, m], [b, n]) => n - m || compareText(a, b))[0]![0];
  }
  return joinLabel(
    labelling,
    [...labels.keys()].flatMap((label) => labelParts(labelling, label)),
  );
}
