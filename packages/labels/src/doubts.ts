import type { LabelSpace } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { shownSpace } from './column-names.ts';
import { labelParts } from './label-parts.ts';
import { decide, indicators } from './label-space.ts';
import { softmaxColumns } from './probabilities.ts';

/** How far a model's probabilities bear a label out. They are those of the shown columns, and so are the results. */
export interface Doubt {
  /** Of the label; for several labels or targets, of the one that is borne out least. */
  probability: number;
  /** Each target's likeliest class, or the labels that are likelier on than off. */
  likeliest: string;
}

export function doubtOf(space: LabelSpace, label: string, probabilities: readonly number[]): Doubt {
  const shown = shownSpace(space);
  const on = indicators(shown, label);
  if (shown.kind === 'labels') {
    const isKnown = labelParts(shown.labelling, label).every((name) => shown.labels.includes(name));
    return {
      probability: Math.min(Number(isKnown), ...probabilities.map((p, column) => (on[column] ? p : 1 - p))),
      likeliest: decide({ ...shown, thresholds: shown.labels.map(() => 0.5) }, probabilities),
    };
  }
  const ofTargets = softmaxColumns(shown).map((columns) =>
    sum(columns, (column) => on[column]! * probabilities[column]!),
  );
  return { probability: Math.min(...ofTargets), likeliest: decide(shown, probabilities) };
}
