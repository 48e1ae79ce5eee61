import * as z from 'zod';

/** The rows that every evaluation adds. No other system may take these names. */
export const DUMMY_NAMES = ['majority', 'random'] as const;

/** How runs are reported and compared. Every key has a default. */
export const evaluationSchema = z.strictObject({
  bestOf: z
    .int()
    .positive()
    .nullable()
    .default(null)
    .describe("Report this many of a system's runs, the best on validation; null reports all."),
  baseline: z
    .string()
    .nullable()
    .default(null)
    .describe('The system that the others are tested against; null takes PAIR, else SINGLE.'),
  alpha: z
    .number()
    .positive()
    .lt(0.5)
    .default(0.05)
    .describe(
      "The level of the verdict's test, and of the tables' before Bonferroni's correction. Intervals cover 1 - alpha.",
    ),
  tau: z
    .number()
    .positive()
    .max(0.5)
    .default(0.2)
    .describe('ASO calls a system better when the bound on its violation ratio is below this.'),
  bootstrapRounds: z
    .int()
    .min(100)
    .max(100_000)
    .default(2000)
    .describe('Resamples of the test threads behind each interval.'),
});

export type Evaluation = z.infer<typeof evaluationSchema>;
