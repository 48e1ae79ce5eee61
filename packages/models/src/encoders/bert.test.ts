import {
  createPredictor,
  createTrainer,
  seededDropout,
  sum as sumAll,
  tanh,
  untrained,
  type Value,
  type WeightLookup,
  type Weights,
} from '@threadwise/autograd';
import { encoderConfigSchema, type EncoderModel } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { randomEncoder } from './encoder-weights.ts';
import { familyOf } from './families.ts';
import { BATCH_FIELDS, type BatchField, MASKED, packBatch } from './packed-batch.ts';

const config = encoderConfigSchema.parse({
  model_type: 'bert',
  vocab_size: 20,
  hidden_size: 12,
  intermediate_size: 16,
  num_hidden_layers: 2,
  num_attention_heads: 3,
  max_position_embeddings: 10,
  hidden_dropout_prob: 0.3,
  attention_probs_dropout_prob: 0.3,
});
const sequences = [Int32Array.of(1, 7, 4, 9, 12, 5, 2), Int32Array.of(1, 3, 2), Int32Array.of(1, 8, 8, 6, 2)];

// Biases start at 0, where a wrong share of one would not show.
const random = createRandom(1);
const weights: Weights = new Map(
  Array.from(randomEncoder(config, 1), ([name, { shape, data }]) => [
    name,
    { shape, data: data.map((value) => value + 0.3 * random.normal()) },
  ]),
);

// The first position is made the target, so that `target` pooling reads it from full attention.
const packed = packBatch(sequences, [100, 2000, 30000]);
const targetPadding = Array.from(packed.padding, (_, i) => (i % packed.positions.length === 0 ? 0 : MASKED));
const lists = { ...packed, target: packed.first, targetPadding };

function underDropout(pooling: EncoderModel['pooling'], seed: number) {
  const dropout = seededDropout(seed, config.max_position_embeddings);
  return (weight: WeightLookup, batch: Record<BatchField, Value>) =>
    familyOf(config).encode(config, { weight, batch, dropout, pooling });
}

/** The pooled vectors, under each set of weights. */
async function vectors(
  pooling: EncoderModel['pooling'],
  seed: number,
  sets = [weights],
): Promise<number[][]> {
  const model = { fields: BATCH_FIELDS, width: config.hidden_size, forward: underDropout(pooling, seed) };
  const predictor = await createPredictor(weights, model, { device: 'cpu' });
  const found = [];
  for (const set of sets)
    found.push([...(await predictor.run(set, [{ lists, rows: sequences.length }])).data]);
  await predictor.release();
  return found;
}

test('under dropout, the short way to the first position gives what full attention does', async () => {
  const full = (await vectors('target', 1)).flat().map((value) => expect.closeTo(value, 4) as number);
  expect(await vectors('first', 1)).toEqual([full]);
  expect(await vectors('first', 2)).not.toEqual([full]);
});

test.each(['first', 'mean', 'target'] as const)(
  'under dropout, a step with %s pooling has the gradient that finite differences give',
  async (pooling) => {
    const forward = underDropout(pooling, 1);
    const trainer = await createTrainer(
      untrained(weights),
      {
        fields: BATCH_FIELDS,
        loss: (weight, batch) => sumAll(tanh(forward(weight, batch))),
        clipNorm: 1e9,
        weightDecay: 0,
      },
      { device: 'cpu' },
    );
    await trainer.run([{ learningRate: 0, microBatches: [lists] }]);
    const moments = trainer.state().first;
    await trainer.release();

    const h = 1e-3;
    const found: Record<string, number> = {};
    const moved = [...weights].flatMap(([name, { shape, data }]) => {
      const direction = data.map(() => random.normal());
      // After one step, AdamW's first moment, as it is stored, is the gradient.
      found[name] = sum([...moments.get(name)!.data.map((moment, i) => moment * direction[i]!)]);
      return [h, -h].map((by) =>
        new Map(weights).set(name, { shape, data: data.map((value, i) => value + by * direction[i]!) }),
      );
    });
    const losses = (await vectors(pooling, 1, moved)).map((values) => sum(values, Math.tanh));
    const slopes = [...weights.keys()].map((name, i) => [
      name,
      expect.closeTo((losses[2 * i]! - losses[2 * i + 1]!) / (2 * h), 2) as number,
    ]);
    expect(found).toEqual(Object.fromEntries(slopes));
  },
);
