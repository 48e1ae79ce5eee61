import { type Labelling, TASKS } from './artifacts/labelling.ts';

/** The score by which each kind of task chooses and compares, as results.json calls it. */
export const TASK_METRICS = {
  'single-label': 'macroF1',
  multilabel: 'jss',
  'multi-target': 'targetF1',
} as const satisfies Record<Labelling['task'], string>;

/** The same, as a sentence calls it. */
export const SCORE_NAMES: Record<Labelling['task'], string> = {
  'single-label': 'macro-F1',
  multilabel: 'JSS',
  'multi-target': 'target F1',
};

/** The scores that every system gets, by their keys in results.json. Each is a function of that name in labels/src/scores. */
export const SCORE_KEYS = ['exactMatch', 'macroF1', 'macroPrecision', 'macroRecall', 'weightedF1'] as const;

export type ScoreKey = (typeof SCORE_KEYS)[number];

export function byScore<T>(make: (key: ScoreKey) => T): Record<ScoreKey, T> {
  return Object.fromEntries(SCORE_KEYS.map((key) => [key, make(key)])) as Record<ScoreKey, T>;
}

/** What people call a value of `TASK_METRICS`. */
export function metricName(metric: string): string {
  return SCORE_NAMES[TASKS.find((task) => TASK_METRICS[task] === metric)!];
}
