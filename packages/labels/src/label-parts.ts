import type { Labelling } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';

/** The names in a label: one class, the members of a set, or a class for each target. */
export function labelParts({ task }: Labelling, label: string): string[] {
  return task === 'single-label' ? [label] : (JSON.parse(label) as string[]);
}

/** The inverse of `labelParts`. A set's members may come in any order, and repeat. */
export function joinLabel({ task }: Labelling, parts: readonly string[]): string {
  if (task === 'single-label') return parts[0]!;
  return JSON.stringify(task === 'multilabel' ? [...new Set(parts)].sort(compareText) : parts);
}
