import type { Labelling, LabelSpace, Reduction } from '@threadwise/contracts';
import { argmax, compareText } from '@threadwise/lists';
import { joinLabel, labelParts } from './label-parts.ts';

export function labelSpace(labelling: Labelling, reduction: Reduction, seen: readonly string[]): LabelSpace {
  if (labelling.task === 'single-label' || reduction === 'powerset') {
    return { kind: 'classes', labelling, classes: distinct(seen) };
  }
  const parts = distinct(seen).map((label) => labelParts(labelling, label));
  if (labelling.task === 'multilabel') {
    const labels = distinct(parts.flat());
    return { kind: 'labels', labelling, labels, thresholds: labels.map(() => 0.5) };
  }
  const classes = labelling.targets.map((_, target) => distinct(parts.map((label) => label[target]!)));
  return { kind: 'targets', labelling, classes };
}

export function columnCount(space: LabelSpace): number {
  return space.kind === 'labels' ? space.labels.length : space.classes.flat().length;
}

/** 1 in each column that `label` turns on, and 0 elsewhere. What the space lacks turns on none. */
export function indicators(space: LabelSpace, label: string): number[] {
  if (space.kind === 'classes') return space.classes.map((name) => Number(name === label));
  const parts = labelParts(space.labelling, label);
  return space.kind === 'labels'
    ? space.labels.map((name) => Number(parts.includes(name)))
    : space.classes.flatMap((classes, target) => classes.map((name) => Number(name === parts[target])));
}

/** The label that a model predicts, from its probability in each column. */
export function decide(space: LabelSpace, probabilities: readonly number[]): string {
  if (space.kind === 'classes') return space.classes[argmax(probabilities)]!;
  if (space.kind === 'labels') {
    const on = space.labels.filter((_, i) => probabilities[i]! > space.thresholds[i]!);
    return joinLabel(space.labelling, on);
  }
  let start = 0;
  const chosen = space.classes.map(
    (classes) => classes[argmax(probabilities.slice(start, (start += classes.length)))]!,
  );
  return joinLabel(space.labelling, chosen);
}

function distinct(values: readonly string[]): string[] {
  return [...new Set(values)].sort(compareText);
}
