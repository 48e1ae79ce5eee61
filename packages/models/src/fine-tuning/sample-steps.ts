/** A few steps of the real training graph on a small random encoder, to hold one device against another. */
import type { SessionOptions } from '@threadwise/autograd';
import {
  type Device,
  encoderConfigSchema,
  type EncoderModel,
  RECIPES,
  SINGLE_LABEL,
  type TrainSettings,
} from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { chunks } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { initialAdapters, randomWeights } from '../encoders/classifier.ts';
import { randomEncoder } from '../encoders/encoder-weights.ts';
import { createLearner } from './learner.ts';
import { createScorer } from './scorer.ts';

const LABELS = ['a', 'b', 'c'];
const TINY = {
  model_type: 'roberta',
  vocab_size: 200,
  hidden_size: 64,
  intermediate_size: 256,
  num_hidden_layers: 3,
  num_attention_heads: 4,
  max_position_embeddings: 66,
};
/** Two layers of MiniLM. A GPU that wins at this width wins by more at others. */
const SMALL = {
  ...TINY,
  hidden_size: 384,
  intermediate_size: 1536,
  num_hidden_layers: 2,
  num_attention_heads: 12,
};
const SEPARATOR = TINY.vocab_size - 1;

type Changes = Partial<Pick<TrainSettings, 'precision' | 'tokenBudget' | 'pooling'>>;

/** The loss at each of four steps with dropout on, and then the trained model's logits. In int8 it trains adapters. */
export async function takeSampleSteps(options: SessionOptions, changes: Changes = {}): Promise<number[]> {
  const { model, examples, frozen, learner } = await startSample(TINY, options, {
    tokenBudget: 200,
    ...changes,
  });
  const losses = await learner.learn(chunks(examples, 8)).finally(learner.release);
  const weights = learner.weights();
  const scorer = await createScorer(
    model,
    weights,
    { ...options, precision: model.adapter?.precision },
    frozen,
  );
  const logits = await scorer
    .logits(
      weights,
      examples.map(({ tokens }) => tokens),
    )
    .finally(scorer.release);
  return [...losses, ...logits.flat()];
}

/** Two steps with int8 adapters, the CPU's fastest way, after one in which the device prepares its kernels. */
export async function timeSampleSteps(
  device: Device,
): Promise<{ seconds: number; cpuSeconds: number; losses: number[] }> {
  const { examples, learner } = await startSample(SMALL, { device }, { precision: 'int8' });
  await learner.learn([examples]);
  const [start, used] = [performance.now(), process.cpuUsage()];
  const losses = await learner.learn([examples, examples]);
  const [seconds, { user, system }] = [(performance.now() - start) / 1000, process.cpuUsage(used)];
  await learner.release();
  return { seconds, cpuSeconds: (user + system) / 1e6, losses };
}

async function startSample(config: typeof TINY, options: SessionOptions, changes: Changes) {
  const random = createRandom('sample steps');
  const claim = () => [...Array.from({ length: random.below(30) }, () => random.below(SEPARATOR)), SEPARATOR];
  const examples = Array.from({ length: 32 }, () => ({
    tokens: Int32Array.of(...claim(), ...claim()),
    label: random.pick(LABELS),
  }));
  const settings = { ...RECIPES.tuned, ...changes };
  const model: EncoderModel = {
    encoder: encoderConfigSchema.parse(config),
    space: labelSpace(SINGLE_LABEL, 'powerset', LABELS),
    pooling: settings.pooling,
    headForm: settings.headForm,
    output: 'logits',
    ...(settings.precision === 'int8' && {
      adapter: { rank: 8, layers: 'all', precision: 'int8', encoder: '' },
    }),
  };
  const frozen = model.adapter && randomEncoder(model.encoder, 1);
  const weights = (model.adapter ? initialAdapters : randomWeights)(model, 1);
  const setup = {
    model,
    weights,
    frozen,
    examples,
    settings,
    seed: 1,
    weightOf: () => 1,
    rateAt: () => 1e-3,
  };
  return { model, examples, frozen, learner: await createLearner(setup, options) };
}
