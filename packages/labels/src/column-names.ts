import type { Labelling, LabelSpace } from '@threadwise/contracts';
import { labelParts } from './label-parts.ts';
import { indicators, labelSpace } from './label-space.ts';

export function columnNames(space: LabelSpace): string[] {
  if (space.kind === 'classes') return space.classes;
  if (space.kind === 'labels') return space.labels;
  return space.classes.flatMap((classes, i) =>
    classes.map((name) => `${space.labelling.targets[i]!}:${name}`),
  );
}

/**
 * The probabilities that users see depend on the task, and not on the model: a label powerset gives each label the
 * sum over the combinations that hold it.
 */
export function shownColumns(space: LabelSpace) {
  const shown = shownSpace(space);
  const members =
    shown !== space && space.kind === 'classes'
      ? space.classes.map((combination) => indicators(shown, combination))
      : null;
  const names = columnNames(shown);
  return {
    names,
    probabilitiesOf: (row: readonly number[]) =>
      names.map(
        (_, column) =>
          members?.reduce((sum, on, i) => Math.min(1, sum + on[column]! * row[i]!), 0) ?? row[column]!,
      ),
  };
}

export function shownSpace(space: LabelSpace): LabelSpace {
  const isPowerset = space.kind === 'classes' && space.labelling.task !== 'single-label';
  return isPowerset ? labelSpace(space.labelling, 'relevance', space.classes) : space;
}

/** The shown columns that a label turns on. */
export function shownNames(labelling: Labelling, label: string): string[] {
  const parts = labelParts(labelling, label);
  return labelling.task === 'multi-target'
    ? parts.map((name, i) => `${labelling.targets[i]!}:${name}`)
    : parts;
}
