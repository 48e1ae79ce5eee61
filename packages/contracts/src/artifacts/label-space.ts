import * as z from 'zod';
import { labellingSchema } from './labelling.ts';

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
