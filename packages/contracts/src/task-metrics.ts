import type { Labelling } from './labelling.ts';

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
