import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { FEATURES } from '../inputs.ts';
import { SPLITS } from '../splits.ts';
import { labellingSchema } from './labelling.ts';
import { seenCountsSchema } from './seen.ts';

const count = z.int().nonnegative();

const schema = z.object({
  /** The layout that was read, such as "table" or "sdk". */
  layout: z.string(),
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
  /** With data.corrections: the labels that they changed, and the ids of the test items whose label became what the model suggested. */
  corrected: z
    .object({ train: count, validation: count, test: count, advised: z.array(z.string()) })
    .optional(),
  /** What was mended or set aside, with the rule in words. Kinds that did not occur are left out. */
  repairs: z.array(z.object({ kind: z.string(), count, rule: z.string() })),
});

export type DataSummary = z.infer<typeof schema>;
export const DATA_SUMMARY: JsonArtifact<DataSummary> = { kind: 'data-summary', version: 1, schema };
