import type { DataSummary, Labelling } from '@threadwise/contracts';
import { labelParts } from '@threadwise/labels';
import { compareText } from '@threadwise/lists';

/** The classes that a label counts towards: itself, each member of a set, or "target: class" for each target. */
export function classesOf(labelling: Labelling, label: string): string[] {
  const parts = labelParts(labelling, label);
  return labelling.task === 'multi-target'
    ? parts.map((part, target) => `${labelling.targets[target]!}: ${part}`)
    : parts;
}

/** The items of each class, sorted by class, from the counts of whole labels. */
export function classCounts(
  labelling: Labelling,
  labels: DataSummary['splits']['train']['labels'],
): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { label, items } of labels) {
    for (const name of classesOf(labelling, label)) counts.set(name, (counts.get(name) ?? 0) + items);
  }
  return new Map([...counts].sort(([a], [b]) => compareText(a, b)));
}
