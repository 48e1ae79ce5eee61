import * as z from 'zod';
import { REDUCTIONS } from '../artifacts/label-space.ts';
import { ADAPTED_LAYERS, HEAD_FORMS, OUTPUTS, POOLINGS } from '../encoder-options.ts';

const rate = z.number().min(0).lt(1);

/** Everything that decides how an encoder is fine-tuned. A recipe gives each a default. */
export const trainSettingsSchema = z.strictObject({
  learningRate: z
    .union([z.number().positive(), z.literal('auto')])
    .describe('The peak rate. "auto" suits it to the width of the encoder, and to adapters.'),
  headLearningRate: z
    .union([z.number().positive(), z.literal('auto')])
    .nullable()
    .describe(
      'The peak rate of the head. null gives it learningRate, and "auto" that or 2e-3, whichever is more.',
    ),
  adapter: z
    .strictObject({
      rank: z.int().min(1).max(256).default(8).describe("The width of each adapter's two matrices."),
      layers: z
        .enum(ADAPTED_LAYERS)
        .default('all')
        .describe('Every dense layer, the four of attention, or its queries and values.'),
    })
    .nullable()
    .describe(
      'Low-rank adapters on a frozen encoder, with the head and the marker rows. null trains every weight.',
    ),
  headForm: z
    .enum(HEAD_FORMS)
    .describe("The paper's two hidden layers of 200 and 300 units, or one linear layer."),
  dropout: rate.describe('Dropout in the head.'),
  encoderDropout: rate.nullable().describe("Dropout in the encoder; null keeps the encoder's own."),
  batchSize: z.int().positive().describe('Items a step.'),
  weightDecay: z.number().nonnegative().describe("AdamW's decoupled decay, on every weight."),
  clipNorm: z.number().positive().describe('The largest L2 norm of the whole gradient.'),
  sampling: z
    .enum(['auto', 'full', 'half', 'undersampled', 'class-weighted', 'root-weighted'])
    .describe(
      'What an epoch is: every item, a random half, every class cut to the smallest, or every item weighted by 1 / its class count, or by the square root of that. "auto" is root-weighted for a single-label task, and full for the others.',
    ),
  maxEpochs: z.int().positive().nullable().describe('null trains until patience runs out.'),
  patience: z.int().positive().describe('Stop after this many epochs without a better one by selectBy.'),
  selectBy: z
    .enum(['score', 'loss'])
    .describe(
      "What picks the epoch to keep: the task's score on validation, such as macro-F1, or the loss there.",
    ),
  schedule: z.enum(['constant', 'linear']).describe('"linear" lowers the rate to 0 at maxEpochs.'),
  warmup: rate.describe('The share of all steps over which the rate rises from 0.'),
  output: z
    .enum(OUTPUTS)
    .describe(
      '"double-softmax" is the authors\' tanh and softmax, followed by a loss that applies softmax again.',
    ),
  pooling: z
    .enum(POOLINGS)
    .describe(
      "What the head reads: the first token's vector, the mean over all tokens, or the mean over the target claim's.",
    ),
  head: z
    .enum(REDUCTIONS)
    .describe(
      'For several labels or targets: a sigmoid a label or a softmax a target, or one softmax over the combinations seen in training.',
    ),
  alpha: z
    .number()
    .nonnegative()
    .describe('The weight of the cross-label dependency loss, for the relevance head. 0 leaves it out.'),
  secondAlpha: z
    .number()
    .nonnegative()
    .nullable()
    .describe("In a multi-target task, the second target's alpha; null gives it the first's."),
  thresholds: z
    .enum(['fixed', 'shared', 'per-label'])
    .describe(
      'Where a label turns on: above 0.5, or above a threshold tuned on validation for all labels or for each.',
    ),
  precision: z
    .enum(['fp32', 'bf16', 'fp16', 'int8'])
    .describe(
      '"bf16" is mixed precision for CUDA: 16-bit matrix products and 32-bit weights. "fp16" adds loss scaling, for GPUs before Ampere. "int8" is for adapters on a CPU: the frozen encoder multiplies in 8 bits.',
    ),
  tokenBudget: z
    .union([z.int().positive(), z.literal('auto')])
    .describe(
      'Padded tokens in a micro-batch. It bounds memory, and changes results only by rounding. "auto" suits it to the device.',
    ),
});

export type WrittenTrainSettings = z.infer<typeof trainSettingsSchema>;

/** As tasks and results hold them: each a plain value. Without adapters there is neither of the last two. */
export type TrainSettings = Omit<WrittenTrainSettings, 'adapter'> & {
  adapterRank?: number;
  adapterLayers?: (typeof ADAPTED_LAYERS)[number];
};
