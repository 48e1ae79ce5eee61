import * as z from 'zod';
import { SPLITS } from '../splits.ts';
import { tableSettingsShape } from './table-settings.ts';

/** In the order in which they try to recognise a path. Each is a `Reader` of that name in readers/src/formats. */
export const DATA_FORMATS = [
  'sdk',
  'rumoureval',
  'context-abuse',
  'brexit',
  'etc',
  'mftc',
  'convokit',
  'reddit',
  'twitter',
  'kialo',
  'table',
] as const;

/** The keys of `data:` that hold paths. */
export const DATA_PATH_KEYS = [
  'path',
  'validationPath',
  'testPath',
  'posts',
  'labels',
  'corrections',
  'tweets',
] as const;

const name = z.string().trim().min(1);
// YAML reads a label such as 0 or true as a number or a boolean.
const label = z.union([name, z.number(), z.boolean()]);
const share = z.number().nonnegative();

/** The pipeline file's `data:`. Defaults that depend on the data are settled by ingest. */
export const dataSettingsSchema = z.strictObject({
  path: name.describe(
    'A message table, a glob of several, or the folder or file of one of the other formats.',
  ),
  format: z.enum(DATA_FORMATS).optional().describe('Recognised from the path when left out.'),
  synthetic: z.boolean().optional().describe('The data is generated; whatever shows its numbers says so.'),
  targets: z
    .enum(['replies', 'leaves', 'all'])
    .optional()
    .describe(
      'Which labelled messages are classified: every reply (the default), replies that nobody answered, or initial claims too.',
    ),
  maskNames: z
    .boolean()
    .optional()
    .describe(
      "Which names of a conversation's authors are masked where they stand without an @: all (true), none (false), or, when left out, those that are not ordinary words.",
    ),
  mergeLabels: z
    .array(
      z.strictObject({
        from: z.array(label).min(1).describe('The labels to replace.'),
        to: label.describe('Their new label.'),
      }),
    )
    .optional()
    .describe('Renames or merges labels, as in [{ from: [support, deny, query], to: stance }].'),
  corrections: name
    .optional()
    .describe(
      "A table that `audit` wrote, or a glob of several, whose `corrected` labels replace the data's.",
    ),
  split: z
    .strictObject({
      method: z
        .enum(['given', 'hashed', 'stratified'])
        .optional()
        .describe(
          "Keep the data's own splits (the default where it has any), hash each initial claim, or balance sizes and labels, in which case any edit can move threads.",
        ),
      shares: z
        .strictObject({
          train: share.positive().describe('The size of the training split.'),
          validation: share.describe('May be 0 if every system is cross-validated, or the split is given.'),
          test: share.describe('May be 0 if the split is given.'),
        })
        .optional()
        .describe('Relative sizes, on any scale; 80, 10 and 10 by default.'),
      seed: z.int().optional().describe('Another seed gives another split; 0 by default.'),
      pool: z
        .array(z.enum(SPLITS))
        .min(1)
        .optional()
        .describe(
          'The given splits to pool and re-split; all by default. One that is not pooled is kept if its share is 0, and otherwise left out.',
        ),
    })
    .optional()
    .describe('How whole threads are split into training, validation and test.'),
  scoreOn: z
    .enum(['unseen', 'all'])
    .optional()
    .describe(
      'The validation and test items that count: those that training has not seen (the default), or all, as in a published score.',
    ),
  ...tableSettingsShape,
  parts: z
    .array(z.enum(['twitter', 'reddit']))
    .min(1)
    .optional()
    .describe('rumoureval: the parts to read; [twitter] by default, as in the paper.'),
  trees: z
    .enum(['published', 'restored'])
    .optional()
    .describe(
      'rumoureval: the trees of structure.json, whose Twitter test threads are flat (the default), or each tweet under the one that it really answers.',
    ),
  labelKey: name
    .optional()
    .describe(
      "convokit, reddit, twitter: the key that holds a message's label, in ConvoKit's meta or in the object itself; label by default.",
    ),
  subset: name
    .optional()
    .describe(
      'etc, mftc: the pair of targets, such as DT_HC, or the domain, such as MeToo. rumoureval: the test posts to score, shared-task (all) or twitter-replies.',
    ),
  tweets: name.optional().describe('context-abuse: your tweets, as JSON Lines of Twitter API v1.1 or v2.'),
});

export type DataSettings = z.infer<typeof dataSettingsSchema>;

/** A map of columns, or of `where`, is changed key by key. */
export function overruled<Settings extends Partial<DataSettings>>(
  settings: Settings,
  changes: Partial<DataSettings> = {},
): Settings {
  const maps = (['columns', 'postColumns', 'labelColumns', 'where'] as const).filter(
    (key) => settings[key] && changes[key],
  );
  return {
    ...settings,
    ...changes,
    ...Object.fromEntries(maps.map((key) => [key, { ...settings[key], ...changes[key] }])),
  };
}
