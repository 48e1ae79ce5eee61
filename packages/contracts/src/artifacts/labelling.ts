import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';

export const TASKS = ['single-label', 'multilabel', 'multi-target'] as const;

/**
 * What an item's label is. In every table it is one string: a class's name, a JSON list of sorted names
 * (multilabel), or a JSON list of one class for each target (multi-target). Equal labels are equal strings, so
 * splitting, counting and the label powerset need no special case.
 */
export const labellingSchema = z.object({
  task: z.enum(TASKS),
  /** Empty unless the task is multi-target. */
  targets: z.array(z.string()),
});

export type Labelling = z.infer<typeof labellingSchema>;

/** It names no label, so that an edit to a test label leaves it, and so training, as they were. */
export const LABELLING: JsonArtifact<Labelling> = { kind: 'labelling', version: 1, schema: labellingSchema };

export const SINGLE_LABEL: Labelling = { task: 'single-label', targets: [] };
export const MULTILABEL: Labelling = { task: 'multilabel', targets: [] };
