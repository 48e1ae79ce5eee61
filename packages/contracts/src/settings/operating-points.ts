import * as z from 'zod';

const percent = z.number().gt(1, 'expected a percentage, such as 90').max(100);

const target = z.strictObject({
  label: z.union([z.string(), z.number()]).describe('A class, a member of label sets, or "target:class".'),
  precision: percent.optional().describe('Flag as many as can be at this precision, in percent.'),
  recall: percent.optional().describe('Or flag as few as can be at this recall.'),
});

export const operatingTargetsSchema = z
  .array(
    target.refine(({ precision, recall }) => (precision === undefined) !== (recall === undefined), {
      error: 'expected either precision or recall',
    }),
  )
  .refine((targets) => new Set(targets.map(({ label }) => String(label))).size === targets.length, {
    error: 'expected each label once',
  });

export type OperatingTarget = z.infer<typeof target>;

/** A target, with what the held-out items made of it. Scores are from 0 to 100. */
export const operatingPointSchema = z.object({
  label: z.string(),
  measure: z.enum(['precision', 'recall']),
  wanted: z.number(),
  /** A message is flagged if its calibrated probability is at least this. Null if no threshold reaches what is wanted. */
  threshold: z.number().nullable(),
  /** At the threshold; or else at the best precision that can be had, if there is any. */
  validation: z.object({ precision: z.number(), recall: z.number() }).nullable(),
});

export type OperatingPoint = z.infer<typeof operatingPointSchema>;
