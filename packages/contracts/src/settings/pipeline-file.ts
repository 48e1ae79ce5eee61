import * as z from 'zod';
import { CONTROLS, INPUT_FORM, inputSchema } from '../inputs.ts';
import { MODEL_NAMES, PROTOCOLS } from '../models.ts';
import { crossValidationKeys, gridSchema } from './cross-validation-settings.ts';
import { dataSettingsSchema } from './data-settings.ts';
import { DEVICE_NAMES, deviceSchema } from './device.ts';
import { distinct } from './distinct.ts';
import { evaluationSchema } from './evaluate-settings.ts';
import { executionKeys } from './execution-settings.ts';
import { operatingTargetsSchema } from './operating-points.ts';
import { type Recipe, RECIPES } from './recipes.ts';
import { sharingKeys } from './remote-settings.ts';
import { reportSettingsSchema } from './report-settings.ts';
import { trainSettingsSchema } from './train-settings.ts';

const text = z.string().trim().min(1);

const seeds = z.union([z.int().min(1).max(1000), distinct(z.int().nonnegative()).min(1)]);

type Axes = {
  [Key in keyof typeof trainSettingsSchema.shape]: z.ZodArray<(typeof trainSettingsSchema.shape)[Key]>;
};
const axes = Object.entries(trainSettingsSchema.shape).map(
  ([key, value]) => [key, distinct(value).min(1)] as const,
);

const search = z.strictObject({
  grid: z
    .strictObject(Object.fromEntries(axes) as Axes)
    .partial()
    .describe('Values to try for any keys of `train`. Each combination is a trial.'),
  halving: z
    .strictObject({
      epochs: z.int().positive().default(1).describe('Epochs in the first round.'),
      factor: z
        .int()
        .min(2)
        .default(2)
        .describe('Each round keeps one trial in this many, and trains it this many times as long.'),
    })
    .optional()
    .describe('Successive halving: drop the worse trials early.'),
});

const encoder = text.describe('A Hugging Face hub name, perhaps with @revision, or a folder.');
const recipe = z.enum(Object.keys(RECIPES) as Recipe[]).describe('A set of defaults for `train`.');
const train = trainSettingsSchema.partial().describe("Training settings that differ from the recipe's.");
const maxTokens = z.int().positive().describe("The longest input; at most the encoder's own limit.");

const protocol = z
  .enum(PROTOCOLS)
  .optional()
  .describe(
    'How settings are chosen: on the validation split, or on folds. Unless set, logistic, fasttext and mtl are cross-validated, and the rest are not.',
  );

const system = z.strictObject({
  name: text.describe('Its row in the results.'),
  model: z.enum(MODEL_NAMES).optional().describe('A fine-tuned encoder unless set.'),
  protocol,
  input: inputSchema.optional().describe(`What the encoder reads: ${INPUT_FORM}.`),
  control: z.enum(CONTROLS).optional().describe('Ablates the input, to show where a gain comes from.'),
  encoder: encoder.optional(),
  recipe: recipe.optional(),
  train: train.optional(),
  maxTokens: maxTokens.optional(),
  search: z
    .union([search, z.literal(false)])
    .optional()
    .describe("Replaces the pipeline's search; false switches it off."),
  head: trainSettingsSchema.shape.head
    .optional()
    .describe('Any model but encoder: binary relevance (the default) or the label powerset.'),
  thresholds: trainSettingsSchema.shape.thresholds
    .optional()
    .describe(
      'Any model but encoder: 0.5, or tuned on held-out probabilities. The default is shared for ngram, and fixed for the rest.',
    ),
  grid: gridSchema
    .optional()
    .describe("Any model but encoder: values to choose among, in place of the model's own."),
  vectors: z
    .strictObject({
      path: text.describe('Parquet with the columns id and vector, or a .npy matrix.'),
      ids: text.optional().describe('For .npy: a table whose id column names its rows.'),
    })
    .optional()
    .describe("mtl: sentence vectors made elsewhere, in place of the frozen encoder's."),
  combine: distinct(text)
    .min(1)
    .optional()
    .describe(
      'Makes it of these other systems, whose log-odds are weighted on validation. It has a run for each seed.',
    ),
  ensemble: z.boolean().optional().describe("With `combine`: one run, made of all of each system's seeds."),
  predictions: z
    .union([text, distinct(text).min(1)])
    .optional()
    .describe('Predictions made elsewhere: a table of id and label for each run.'),
});

/** pipelines/<name>.yaml, once `extends` is merged in. Paths are relative to the workspace's root. */
export const pipelineFileSchema = z.strictObject({
  extends: text.optional().describe('Another pipeline, by name or path, whose settings this one changes.'),
  data: dataSettingsSchema.describe('Where the messages are, and how to read, label and split them.'),
  subsets: z
    .array(
      z.union([
        text,
        z.strictObject({
          name: text.describe('A value of data.subset.'),
          inMean: z.boolean().default(true).describe('Whether it counts in the mean.'),
        }),
      ]),
    )
    .min(1)
    .transform((list) => list.map((one) => (typeof one === 'string' ? { name: one, inMean: true } : one)))
    .optional()
    .describe('Runs every system once for each of these values of data.subset, and reports their mean.'),
  inputs: distinct(inputSchema)
    .optional()
    .describe(
      "One system an input. Without `inputs` and `systems`, each of the paper's six that the data supports.",
    ),
  controls: distinct(z.enum(CONTROLS))
    .default([])
    .describe('One system each: tc+u with shuffled authors, tc+t with shuffled times, tc+u+t with no text.'),
  systems: z.array(system).default([]).describe('Named systems, each free to override the settings here.'),
  ngram: z
    .boolean()
    .optional()
    .describe(
      'The row of a character n-gram logistic regression. On unless a system has another protocol than the pipeline.',
    ),
  structure: z
    .boolean()
    .optional()
    .describe(
      'The row of a logistic regression on who answers whom, and when. On where the data has authors or times, unless a system has another protocol than the pipeline.',
    ),
  encoder: encoder.default('FacebookAI/roberta-base'),
  recipe: recipe.default('tuned'),
  train: train.default({}),
  maxTokens: maxTokens.default(512),
  seeds: seeds.default(3).describe('A list, or a count that stands for 100, 200, 300 and so on.'),
  bestOf: evaluationSchema.shape.bestOf,
  search: search.optional().describe('Tunes each encoder system on validation.'),
  curve: z
    .strictObject({
      shares: distinct(z.number().positive().max(1))
        .min(1)
        .default([0.05, 0.1, 0.2, 0.4, 0.8])
        .describe("Shares of the training split. A system's own row is the point at 1."),
      seeds: seeds.optional().describe("Runs at each share below 1; the pipeline's seeds unless set."),
    })
    .optional()
    .describe('Learning curves: each system is tuned and trained again on nested samples of threads.'),
  protocol,
  ...crossValidationKeys,
  significance: evaluationSchema
    .omit({ bestOf: true })
    .prefault({})
    .describe('The tests of differences between systems.'),
  operatingPoints: operatingTargetsSchema
    .optional()
    .describe('Thresholds to choose on validation, by which predictions are flagged.'),
  report: reportSettingsSchema.prefault({}).describe('What the report shows.'),
  device: deviceSchema
    .default('auto')
    .describe(`Where encoders run: ${DEVICE_NAMES}. Changing it retrains nothing.`),
  store: text.default('.threadwise').describe("The folder that holds every task's outputs."),
  ...executionKeys,
  ...sharingKeys,
});

export type PipelineFile = z.infer<typeof pipelineFileSchema>;
export type SystemEntry = z.infer<typeof system>;
export type Search = z.infer<typeof search>;

/** For editors, which see one file at a time: a file that extends another may leave out any key of a map, or unset it. */
export function pipelineJsonSchema(): object {
  return z.toJSONSchema(pipelineFileSchema, {
    io: 'input',
    target: 'draft-7',
    override: ({ jsonSchema, path }) => {
      if (path.includes('items')) return;
      delete jsonSchema.required;
      if (path.length > 0 && jsonSchema.type === 'object')
        Object.assign(jsonSchema, { type: ['object', 'null'] });
    },
  });
}
