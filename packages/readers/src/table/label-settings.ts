import type { DataSettings } from '@threadwise/contracts';

/** The keys of `data:` that say how a column of labels is read. */
export const LABEL_KEYS = [
  'task',
  'labelSeparator',
  'emptyLabel',
  'emptyList',
  'votes',
  'verdicts',
  'classNames',
] as const;

export interface LabelSettings extends Pick<DataSettings, (typeof LABEL_KEYS)[number]> {
  /** The names of several label columns. Each cell is then a JSON list, with a value for each. */
  names?: string[];
}
