import { type LabelSpace, type OperatingPoint, SCORE_NAMES } from '@threadwise/contracts';
import { flagsOf, labelParts, shownColumns } from '@threadwise/labels';

/** Which message is meant. */
export interface MessageKey {
  id: string;
  /** With `row`, where the data is a glob, a folder or several files. Relative to the current folder. */
  file?: string;
  /** Only from a table that has no ids: the row's number in a spreadsheet, or from 1 in JSON and Parquet. */
  row?: number;
}

export interface Prediction extends MessageKey {
  /**
   * A class. In a multilabel or multi-target task, the JSON text of `labels`, as in every table. It is chosen for the
   * task's score, such as macro-F1, so it may be a rare class that is not the likeliest in `probabilities`.
   */
  label: string;
  /** The labels that are on, or a class for each target. Absent in a single-label task. */
  labels?: string[];
  /** How likely each of the model's `labels` is: calibrated, with any class weights undone. */
  probabilities: Record<string, number>;
  /** The labels whose probabilities reach the thresholds of the pipeline's `operatingPoints`. Absent without those. */
  flags?: string[];
  /** As masked for the model. Only if asked for. */
  text?: string;
}

/** A message that gets no prediction. */
export interface Skipped extends MessageKey {
  reason: string;
}

/** To be said wherever labels and probabilities are shown together. */
export function labelRule({ labelling }: LabelSpace): string {
  return (
    `The probabilities say how likely each label is. The label is chosen for ${SCORE_NAMES[labelling.task]}, ` +
    'so it may not be the likeliest.'
  );
}

export function createPresenter(space: LabelSpace, points?: readonly OperatingPoint[]) {
  const { labelling } = space;
  const { names, probabilitiesOf } = shownColumns(space);
  return {
    names,
    present: (id: string, label: string, row: readonly number[]): Prediction => {
      const probabilities = Object.fromEntries(probabilitiesOf(row).map((p, column) => [names[column]!, p]));
      return {
        id,
        label,
        ...(labelling.task !== 'single-label' && { labels: labelParts(labelling, label) }),
        probabilities,
        ...(points && { flags: flagsOf(points, probabilities) }),
      };
    },
  };
}
