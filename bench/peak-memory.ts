/**
 * Prints [peak memory, stored weights], in bytes, of a whole run on batches of 32 × 512 tokens. It takes three epochs of one
 * step, since a run holds most when its best weights are not its latest. Only the words of the training split are
 * trained, so that split holds them all, and undersampling cuts an epoch down to one batch.
 */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import {
  EXAMPLES,
  LABELLING,
  RECIPES,
  SILENT,
  SINGLE_LABEL,
  trainSettingsSchema,
} from '@threadwise/contracts';
import { kindNamed } from '@threadwise/models';
import { packSequences, readEncoderConfig, writeJson, writeTokens } from '@threadwise/tables';
import { holdOut } from '@threadwise/train';

const [BATCH_SIZE, LENGTH] = [32, 512];

const [folder, scratch, pooling, method] = process.argv.slice(2) as [string, string, string, string];
const inputs = {
  pretrained: { config: join(folder, 'config.json'), weights: join(folder, 'model.safetensors') },
  labelling: join(scratch, 'labelling.json'),
  train: join(scratch, 'train.arrow'),
  validation: join(scratch, 'validation.arrow'),
};
const { vocab_size: words } = await readEncoderConfig(inputs.pretrained.config);
for (const [path, count] of [
  [inputs.train, Math.max(BATCH_SIZE, Math.ceil(words / LENGTH))],
  [inputs.validation, 4],
] as const) {
  const sequences = Array.from({ length: count }, (_, item) =>
    Int32Array.from({ length: LENGTH }, (_, at) => (item * LENGTH + at) % words),
  );
  await writeTokens(path, EXAMPLES, {
    ...packSequences(sequences),
    label: sequences.map((_, i) => (i < BATCH_SIZE / 2 ? 'rare' : 'common')),
  });
}
await writeJson(inputs.labelling, LABELLING, SINGLE_LABEL);

// So low a rate leaves the first epoch the best.
await holdOut(kindNamed('encoder'))(
  {
    model: 'encoder',
    train: {
      ...RECIPES.tuned,
      pooling: trainSettingsSchema.shape.pooling.parse(pooling),
      batchSize: BATCH_SIZE,
      sampling: 'undersampled',
      learningRate: 1e-12,
      headLearningRate: null,
      headForm: 'mlp',
      maxEpochs: 3,
      ...(method.endsWith('adapters') && {
        adapterRank: 8,
        precision: method.startsWith('int8') ? 'int8' : 'fp32',
      }),
    },
    seed: 1,
  },
  inputs,
  scratch,
  SILENT,
);
console.log(
  JSON.stringify([process.resourceUsage().maxRSS * 1024, statSync(join(scratch, 'model.safetensors')).size]),
);
