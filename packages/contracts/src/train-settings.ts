import * as z from 'zod';

const rate = z.number().min(0).lt(1);

/** Everything that decides how an encoder is fine-tuned. A recipe gives each a default. */
export const trainSettingsSchema = z.strictObject({
  learningRate: z
    .union([z.number().positive(), z.literal('auto')])
    .describe('The peak rate. "auto" suits it to the width of the encoder.'),
  dropout: rate.describe('Dropout in the head.'),
  encoderDropout: rate.nullable().describe("Dropout in the encoder; null keeps the encoder's own."),
  batchSize: z.int().positive().describe('Items a step.'),
  weightDecay: z.number().nonnegative().describe("AdamW's decoupled decay, on every weight."),
  clipNorm: z.number().positive().describe('The largest L2 norm of the whole gradient.'),
  sampling: z
    .enum(['full', 'half', 'undersampled', 'class-weighted'])
    .describe(
      'What an epoch is: every item, a random half, every class cut to the smallest, or every item weighted by 1 / its class count.',
    ),
  maxEpochs: z.int().positive().nullable().describe('null trains until patience runs out.'),
  patience: z.int().positive().describe('Stop after this many epochs without a better validation score.'),
  selectBy: z
    .enum(['score', 'loss'])
    .describe(
      "What picks the epoch to keep: the task's score on validation, such as macro-F1, or the loss there.",
    ),
  schedule: z.enum(['constant', 'linear']).describe('"linear" lowers the rate to 0 at maxEpochs.'),
  warmup: rate.describe('The share of all steps over which the rate rises from 0.'),
  output: z
    .enum(['logits', 'double-softmax'])
    .describe(
      '"double-softmax" is the authors\' tanh and softmax, followed by a loss that applies softmax again.',
    ),
  tokenBudget: z
    .int()
    .positive()
    .describe('Padded tokens in a micro-batch. It bounds memory, and changes results only by rounding.'),
});

export type TrainSettings = z.infer<typeof trainSettingsSchema>;
