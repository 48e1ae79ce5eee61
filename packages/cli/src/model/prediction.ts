import { indicators, labelParts, labelSpace, type LabelSpace } from '@threadwise/contracts';

/** Which message is meant. */
export interface MessageKey {
  id: string;
  /** With `row`, where the data is a glob, a folder or several files. Relative to the current folder. */
  file?: string;
  /** Only from a table that has no ids: the row's number in a spreadsheet, or from 1 in JSON and Parquet. */
  row?: number;
}

export interface Prediction extends MessageKey {
  /** A class. In a multilabel or multi-target task, the JSON text of `labels`, as in every table. */
  label: string;
  /** The labels that are on, or a class for each target. Absent in a single-label task. */
  labels?: string[];
  /** Calibrated, by each of the model's `labels`. */
  probabilities: Record<string, number>;
  /** As masked for the model. Only if asked for. */
  text?: string;
}

/** A message that gets no prediction. */
export interface Skipped extends MessageKey {
  reason: string;
}

export function columnNames(space: LabelSpace): string[] {
  if (space.kind === 'classes') return space.classes;
  if (space.kind === 'labels') return space.labels;
  return space.classes.flatMap((classes, i) =>
    classes.map((name) => `${space.labelling.targets[i]!}:${name}`),
  );
}

/**
 * A prediction's shape depends on the task, and not on the model: a label powerset gives each label the sum over
 * the combinations that hold it.
 */
export function createPresenter(space: LabelSpace) {
  const { labelling } = space;
  const isPowerset = space.kind === 'classes' && labelling.task !== 'single-label';
  const shown = isPowerset ? labelSpace(labelling, 'relevance', space.classes) : space;
  const members = isPowerset ? space.classes.map((combination) => indicators(shown, combination)) : null;
  const names = columnNames(shown);
  const probabilityOf = (row: readonly number[], column: number) =>
    members?.reduce((sum, on, i) => Math.min(1, sum + on[column]! * row[i]!), 0) ?? row[column]!;
  return {
    names,
    present: (id: string, label: string, row: readonly number[]): Prediction => ({
      id,
      label,
      ...(labelling.task !== 'single-label' && { labels: labelParts(labelling, label) }),
      probabilities: Object.fromEntries(names.map((name, column) => [name, probabilityOf(row, column)])),
    }),
  };
}
