import { type EncoderModel, type Precision, RECIPES, SINGLE_LABEL } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import { labelSpace } from '@threadwise/labels';
import { chunks } from '@threadwise/lists';
import { createLearner, initialAdapters, readEncoderWeights } from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import { cosineOf, gradientOf } from '../test/support/gradient-of.ts';
import { trainingExamples } from './batches.ts';

/** The cosine between adapters' gradients in int8 and in fp32:  tsx bench/int8-gradient.ts <encoder> <data> */

const [STEPS, BATCHES, SIZE] = [8, 3, 16];

const [encoder, data] = process.argv.slice(2) as [string, string];
const files = await resolveEncoder(encoder, { base: process.cwd() });
const { classes, examples } = await trainingExamples(data, files, 'pair');
const batches = chunks(
  examples.map(({ tokens, label }) => ({ tokens: Int32Array.from(tokens), label, weight: 1 })),
  SIZE,
);
const model: EncoderModel = {
  encoder: await readEncoderConfig(files.config),
  space: labelSpace(SINGLE_LABEL, 'powerset', classes),
  pooling: 'target',
  output: 'logits',
  adapter: { rank: 8, layers: 'all', precision: 'int8', encoder: '' },
};
const frozen = await readEncoderWeights(files.weights, model.encoder);
// Half of each adapter starts at 0, and until it has moved the other half has no gradient.
const settings = { ...RECIPES.tuned, precision: 'int8' as const };
const setup = {
  model,
  weights: initialAdapters(model, 1),
  frozen,
  examples: batches.flat(),
  weightOf: () => 1,
  settings,
  seed: 1,
  rateAt: () => 1e-3,
};
const learner = await createLearner(setup, { device: 'cpu' });
await learner.learn(batches.slice(0, STEPS)).finally(learner.release);
for (const batch of batches.slice(STEPS, STEPS + BATCHES)) {
  const gradient = (precision: Precision) =>
    gradientOf({ model, weights: learner.weights(), frozen }, batch, { device: 'cpu', precision });
  console.log(cosineOf(await gradient('int8'), await gradient('fp32')).toFixed(4));
}
