import * as z from 'zod';
import { joinLabel, type Labelling, labellingSchema, labelParts } from './labelling.ts';
import { compareText } from './order.ts';

const names = z.array(z.string());

/** What a model's output columns stand for. Its names come from the training items alone, and are sorted. */
export const labelSpaceSchema = z.discriminatedUnion('kind', [
  /** One softmax over whole labels: the classes of a single-label task, or the label powerset. */
  z.object({ kind: z.literal('classes'), labelling: labellingSchema, classes: names }),
  /** A sigmoid for each label of a multilabel task, which is on above its threshold. */
  z.object({
    kind: z.literal('labels'),
    labelling: labellingSchema,
    labels: names,
    thresholds: z.array(z.number()),
  }),
  /** A softmax for each target, side by side. */
  z.object({ kind: z.literal('targets'), labelling: labellingSchema, classes: z.array(names) }),
]);

export type LabelSpace = z.infer<typeof labelSpaceSchema>;

/** Binary relevance has a classifier for each label or target; the powerset, a class for each combination seen. */
export const REDUCTIONS = ['relevance', 'powerset'] as const;
export type Reduction = (typeof REDUCTIONS)[number];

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

/** The first of the largest. */
export function argmax(values: readonly number[]): number {
  return values.reduce((best, value, i) => (value > values[best]! ? i : best), 0);
}

function distinct(values: readonly string[]): string[] {
  return [...new Set(values)].sort(compareText);
}
