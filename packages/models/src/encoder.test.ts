import { createPredictor, seededDropout, type Weights } from '@threadwise/autograd';
import { encoderConfigSchema, type EncoderModel } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { randomEncoder } from './encoder-weights.ts';
import { encode } from './encoder.ts';
import { BATCH_FIELDS, MASKED, packBatch } from './packed-batch.ts';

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

/** Each first position's vector. It is made the target, so that `target` pooling reads it from full attention. */
async function firstVectors(pooling: EncoderModel['pooling'], seed: number): Promise<number[]> {
  const packed = packBatch(sequences, [100, 2000, 30000]);
  const targetPadding = Array.from(packed.padding, (_, i) => (i % packed.longest[0]! === 0 ? 0 : MASKED));
  const dropout = seededDropout(seed, config.max_position_embeddings);
  const predictor = await createPredictor(
    weights,
    {
      fields: BATCH_FIELDS,
      width: config.hidden_size,
      forward: (weight, batch) => encode(config, weight, batch, dropout, pooling),
    },
    { device: 'cpu' },
  );
  const lists = { ...packed, target: packed.first, targetPadding };
  const { data } = await predictor.run(weights, [{ lists, rows: sequences.length }]);
  await predictor.release();
  return [...data];
}

test('under dropout, the short way to the first position gives what full attention does', async () => {
  const full = (await firstVectors('target', 1)).map((value) => expect.closeTo(value, 4) as number);
  expect(await firstVectors('first', 1)).toEqual(full);
  expect(await firstVectors('first', 2)).not.toEqual(full);
});
