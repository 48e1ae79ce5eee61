import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { FEATURES } from '../inputs.ts';
import { SPLITS } from '../splits.ts';
import { labellingSchema } from './labelling.ts';
import { seenCountsSchema } from './seen.ts';

const count = z.int().nonnegative();

/** Among the messages that have several votes. Scores are the task's own, from 0 to 100. */
export const agreementSchema = z.object({
  messages: count,
  votes: count,
  /** Krippendorff's, for nominal data; a mean over the labels or targets. Null if all votes are the same. */
  alpha: z.number().nullable(),
  /** Of each vote against the majority of the others. */
  annotatorScore: z.number(),
  /** The same on the test items that have several votes. */
  test: z.object({ items: count, annotatorScore: z.number() }).nullable(),
});
export type Agreement = z.infer<typeof agreementSchema>;

const schema = z.object({
  /** The layout that was read, such as "table" or "sdk". */
  layout: z.string(),
  /** The tools whose exports were recognised. */
  tools: z.array(z.string()).optional(),
  /** How they write texts, which a model must then know too. */
  markup: z
    .object({ html: z.boolean(), slackMarkup: z.boolean(), escapedLineEnds: z.boolean() })
    .partial()
    .optional(),
  /** Which column of a table became which field. `table` is the key of `data:` that names the table. */
  columns: z.array(z.object({ table: z.string(), field: z.string(), column: z.string() })).optional(),
  /** Whatever shows numbers from synthetic data says so. */
  synthetic: z.boolean(),
  labelling: labellingSchema,
  messages: count,
  threads: count,
  features: z.array(z.enum(FEATURES)),
  splitMethod: z.enum(['given', 'hashed', 'stratified']),
  splits: z.record(
    z.enum(SPLITS),
    z.object({
      threads: count,
      items: count,
      /** Sorted by label. A list, since a label may be any text, "__proto__" included. */
      labels: z.array(z.object({ label: z.string(), items: count })),
      chainLengths: z.array(z.object({ claims: count, items: count })),
    }),
  ),
  /** What the training split has seen of the others. Absent where all items are scored. */
  seen: z.object({ validation: seenCountsSchema, test: seenCountsSchema }).optional(),
  agreement: agreementSchema.optional(),
  /** With data.corrections: the labels that they changed, and the ids of the test items whose label became what the model suggested. */
  corrected: z
    .object({ train: count, validation: count, test: count, advised: z.array(z.string()) })
    .optional(),
  /** What was mended or set aside, with the rule in words. Kinds that did not occur are left out. */
  repairs: z.array(z.object({ kind: z.string(), count, rule: z.string() })),
});

export type DataSummary = z.infer<typeof schema>;
export const DATA_SUMMARY: JsonArtifact<DataSummary> = { kind: 'data-summary', version: 1, schema };
