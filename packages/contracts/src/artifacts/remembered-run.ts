import * as z from 'zod';
import type { JsonArtifact } from '../format.ts';
import { SPLITS } from '../splits.ts';
import { labellingSchema } from './labelling.ts';

/** A label by its place in `labels`. */
const labels = z.array(z.int());

/** The data and predictions of a run, or of one of its subsets. Each table is a list for each column. */
const part = z.object({
  subset: z.string().nullable(),
  inMean: z.boolean(),
  labelling: labellingSchema,
  labels: z.array(z.string()),
  items: z.object({
    id: z.array(z.string()),
    split: z.array(z.enum(SPLITS)),
    label: labels,
    /** 32 bits of a digest of its chain, as masked. */
    chain: z.array(z.int()),
  }),
  /** The test items that are scored. */
  test: z.object({ id: z.array(z.string()), conversation: z.array(z.int()), truth: labels }),
  /** Each with the predictions of its reported runs, the best on validation first. */
  systems: z.array(z.object({ name: z.string(), runs: z.array(labels) })),
  /** The test items whose label is not the first that they had: that label, and whether a model predicted the new one. */
  relabelled: z.array(z.object({ id: z.string(), first: z.string(), advised: z.boolean() })),
  /** The test labels that were changed to what a model predicted, here or through data.corrections. */
  advised: z.int(),
});

/** What `diff` needs of a run. It holds no message text. */
const schema = z.object({
  time: z.string(),
  version: z.string(),
  /** Those of the pipeline file that bear on results, with their defaults. */
  settings: z.record(z.string(), z.unknown()),
  /** The digest of the code of each kind of task. */
  code: z.record(z.string(), z.string()),
  metric: z.string(),
  headline: z.string().nullable(),

  parts: z.array(part),
});

export type RememberedPart = z.infer<typeof part>;
export type RememberedRun = z.infer<typeof schema>;
export const REMEMBERED_RUN: JsonArtifact<RememberedRun> = { kind: 'remembered-run', version: 1, schema };

/** What the report and `diff` say of such test labels. */
export function describeAdvised(count: number): string {
  return (
    `${count} test label${count === 1 ? ' was' : 's were'} changed to what the model predicted. That flatters its test score, ` +
    'since wrong labels that it agrees with stay. For a fair score, check all the test labels, or a random sample of them.'
  );
}
