/** A few steps of the real training graph on a small random encoder, to hold one device against another. */
import type { SessionOptions } from '@threadwise/autograd';
import { encoderConfigSchema, RECIPES, SINGLE_LABEL, type TrainSettings } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { chunks } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { randomWeights } from '../encoders/classifier.ts';
import { createLearner } from './learner.ts';
import { createScorer } from './scorer.ts';

const LABELS = ['a', 'b', 'c'];
const ENCODER = {
  model_type: 'roberta',
  vocab_size: 200,
  hidden_size: 64,
  intermediate_size: 256,
  num_hidden_layers: 3,
  num_attention_heads: 4,
  max_position_embeddings: 66,
};
const SEPARATOR = ENCODER.vocab_size - 1;

/** The loss at each of four steps with dropout on, and then the trained model's logits. */
export async function takeSampleSteps(
  options: SessionOptions,
  changes: Partial<Pick<TrainSettings, 'precision' | 'tokenBudget'>> = {},
): Promise<number[]> {
  const random = createRandom('sample steps');
  const claim = () => [...Array.from({ length: random.below(30) }, () => random.below(SEPARATOR)), SEPARATOR];
  const examples = Array.from({ length: 32 }, () => ({
    tokens: Int32Array.of(...claim(), ...claim()),
    label: random.pick(LABELS),
  }));
  const settings = { ...RECIPES.tuned, tokenBudget: 200, ...changes };
  const model = {
    encoder: encoderConfigSchema.parse(ENCODER),
    space: labelSpace(SINGLE_LABEL, 'powerset', LABELS),
    pooling: settings.pooling,
    headForm: settings.headForm,
    output: 'logits',
  } as const;
  const learner = await createLearner(
    {
      model,
      weights: randomWeights(model, 1),
      examples,
      weightOf: () => 1,
      settings,
      seed: 1,
      rateAt: () => 1e-3,
    },
    options,
  );
  const losses = await learner.learn(chunks(examples, 8)).finally(learner.release);
  const weights = learner.weights();
  const scorer = await createScorer(model, weights, options);
  const logits = await scorer
    .logits(
      weights,
      examples.map(({ tokens }) => tokens),
    )
    .finally(scorer.release);
  return [...losses, ...logits.flat()];
}
