/**
 * Prints the peak memory, in bytes, of a whole run on batches of 32 × 512 random tokens. It takes three epochs
 * of one step, since a run holds most when its best weights are not its latest.
 */
import { join } from 'node:path';
import {
  EXAMPLES,
  LABELLING,
  packSequences,
  readEncoderConfig,
  RECIPES,
  SILENT,
  SINGLE_LABEL,
  writeJson,
  writeTokens,
} from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { train } from '@threadwise/train';

const [folder, scratch, batchSize = '32'] = process.argv.slice(2) as [string, string, string?];
const inputs = {
  config: join(folder, 'config.json'),
  weights: join(folder, 'model.safetensors'),
  labelling: join(scratch, 'labelling.json'),
  train: join(scratch, 'train.arrow'),
  validation: join(scratch, 'validation.arrow'),
};
const { vocab_size: words } = await readEncoderConfig(inputs.config);
const random = createRandom('peak memory');
for (const [path, count] of [
  [inputs.train, Number(batchSize)],
  [inputs.validation, 4],
] as const) {
  const sequences = Array.from({ length: count }, () =>
    Int32Array.from({ length: 512 }, () => random.below(words)),
  );
  await writeTokens(path, EXAMPLES, {
    ...packSequences(sequences),
    label: sequences.map((_, i) => String(i % 2)),
  });
}
await writeJson(inputs.labelling, LABELLING, SINGLE_LABEL);

// So low a rate leaves the first epoch the best.
await train(
  { train: { ...RECIPES.tuned, learningRate: 1e-12, maxEpochs: 3 }, seed: 1 },
  inputs,
  scratch,
  SILENT,
);
console.log(process.resourceUsage().maxRSS * 1024);
