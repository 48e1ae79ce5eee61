import * as z from 'zod';

const score = z.number().min(0).max(100).optional();

/** The pipeline file's `report:`. No setting here retrains anything. */
export const reportSettingsSchema = z.strictObject({
  title: z.string().min(1).optional().describe("The page's heading."),
  messageText: z
    .boolean()
    .default(true)
    .describe('false leaves all message text out of the report, for data that may not be passed on.'),
  published: z
    .strictObject({
      source: z.string().min(1).describe('Where the figures were published, with the table.'),
      note: z.string().optional().describe('What differs between their experiment and this one.'),
      scores: z
        .array(
          z
            .strictObject({
              system: z.string().describe('The name of the system to show the figure beside.'),
              subset: z.string().optional().describe('The subset that it was scored on, if not their mean.'),
              macroF1: score.describe('Its macro-F1.'),
              jss: score.describe('Its Jaccard score.'),
              targetF1: score.describe('Its target F1.'),
              exactMatch: score.describe('Its accuracy, or exact match.'),
              sd: score.describe("Of the task's own score."),
            })
            .refine(
              ({ macroF1, jss, targetF1, exactMatch }) =>
                (macroF1 ?? jss ?? targetF1 ?? exactMatch) !== undefined,
              'Give at least one of macroF1, jss, targetF1 and exactMatch.',
            ),
        )
        .min(1)
        .describe('Each has a system and at least one score.'),
    })
    .optional()
    .describe('Published scores (0 to 100) to show beside ours.'),
});

export type ReportSettings = z.infer<typeof reportSettingsSchema>;

/** Where the results came from. It holds no path, clock or host, so that another clone makes the same report. */
export interface Provenance {
  /** threadwise, and the libraries that shape the results. */
  versions: { name: string; version: string }[];
  /** The data, encoders and other inputs: what each is, such as "data" or "weights of roberta-base", and its SHA-256. */
  digests: { name: string; digest: string }[];
  /** Each training run, with the device that its task recorded. `seed` is null for a model that needs none. */
  runs: { system: string; seed: number | null; device: string }[];
}
