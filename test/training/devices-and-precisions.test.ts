import * as autograd from '@threadwise/autograd';
import { isOutOfMemory, usableDevices } from '@threadwise/autograd';
import { type EncoderModel, RECIPES, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { createLearner, createScorer, paddedModel, randomWeights, takeSampleSteps } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { readEncoderConfig } from '@threadwise/tables';
import { describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';

const CPU = { device: 'cpu', threads: 1 } as const;
const largestDifference = (a: number[], b: number[]) => Math.max(...a.map((x, i) => Math.abs(x - b[i]!)));

const random = createRandom('examples');
const SEPARATOR = 2;
/** Chains of up to four claims. */
const EXAMPLES = [40, 33, 30, 21, 20, 12, 11, 10].map((length, i) => ({
  tokens: Int32Array.from({ length }, (_, at) =>
    at === length - 1 || at % 12 === 10 ? SEPARATOR : 5 + random.below(100),
  ),
  label: String(i % 2),
}));
const SEQUENCES = EXAMPLES.map(({ tokens }) => tokens);

async function tinyModel(pooling: EncoderModel['pooling'] = RECIPES.tuned.pooling) {
  const encoder = await readEncoderConfig((await writeTinyEncoder(scratchFolder())).config);
  const model = {
    encoder,
    space: labelSpace(SINGLE_LABEL, 'powerset', ['0', '1']),
    pooling,
    output: 'logits',
  } as const;
  return { model, weights: randomWeights(model, 1) };
}

const DEVICES = await usableDevices();

describe.each(DEVICES.filter((device) => device !== 'webgpu'))('on %s', (device) => {
  test.each([
    ['fp16', 5e-3],
    ['bf16', 2e-2],
  ] as const)('%s trains nearly as fp32 does', async (precision, limit) => {
    const difference = largestDifference(
      await takeSampleSteps({ device }, { precision }),
      await takeSampleSteps(CPU),
    );
    expect(difference).toBeGreaterThan(1e-6);
    expect(difference).toBeLessThan(limit);
  });
});

test.each(DEVICES)("on %s, int8 adapters train as the CPU's do", async (device) => {
  const expected = await takeSampleSteps(CPU, { precision: 'int8', tokenBudget: 1 });
  expect(largestDifference(await takeSampleSteps({ device }, { precision: 'int8' }), expected)).toBeLessThan(
    5e-3,
  );
});

test('int8 predicts nearly as fp32 does, and alike alone and among others', async () => {
  const { model, weights } = await tinyModel();
  const exact = await (await createScorer(model, weights, CPU)).logits(weights, SEQUENCES);
  const scorer = await createScorer(model, new Map(), { ...CPU, precision: 'int8' }, weights);
  const rough = await scorer.logits(new Map(), SEQUENCES);
  expect(largestDifference(rough.flat(), exact.flat())).toBeGreaterThan(1e-5);
  expect(largestDifference(rough.flat(), exact.flat())).toBeLessThan(1e-2);
  expect(largestDifference((await scorer.logits(new Map(), [SEQUENCES[0]!]))[0]!, rough[0]!)).toBeLessThan(
    1e-5,
  );
});

test.each(['first', 'mean', 'target'] as const)(
  'a padded model with %s pooling gives the logits of the packed one',
  async (pooling) => {
    const { model, weights } = await tinyModel(pooling);
    const ort = await import('onnxruntime-node');
    const bytes = paddedModel(model, weights, (logits) => logits);
    expect(Buffer.from(bytes).includes('FusedMatMul')).toBe(false);
    const padded = (at: (tokens: Int32Array, i: number) => number) =>
      new ort.Tensor(
        'int64',
        SEQUENCES.flatMap((tokens) => Array.from({ length: 44 }, (_, i) => at(tokens, i))),
        [SEQUENCES.length, 44],
      );
    const { probabilities } = await (
      await ort.InferenceSession.create(bytes)
    ).run({
      input_ids: padded((tokens, i) => tokens[i] ?? 0),
      attention_mask: padded((tokens, i) => Number(i < tokens.length)),
    });
    const expected = await (await createScorer(model, weights, CPU)).logits(weights, SEQUENCES);
    expect(largestDifference(expected.flat(), [...(probabilities!.data as Float32Array)])).toBeLessThan(1e-5);
  },
);

describe('a device that runs out of memory', () => {
  /** The runtime's own error, from asking it for 4 PB. */
  async function realError(): Promise<unknown> {
    const height = autograd.input('int64', [1]);
    const y = autograd.placeRows(
      autograd.constant({ data: new Float32Array(1), shape: [1, 1] }),
      autograd.integers([0]),
      height,
    );
    const session = await autograd.openSession([height], [y], CPU);
    return session.run([autograd.listTensor('int64', [1e15])]).catch((error: unknown) => error);
  }

  /** Trains on a device with room for micro-batches of `room` padded tokens. */
  async function trainWithin(room: number, tokenBudget: number) {
    const [error, { createTrainer }] = [await realError(), autograd];
    const spy = vi.spyOn(autograd, 'createTrainer').mockImplementation(async (...setup) => {
      const trainer = await createTrainer(...setup);
      return {
        ...trainer,
        run(steps) {
          if (steps.some(({ microBatches }) => microBatches.some(({ padding }) => padding!.length > room)))
            throw error;
          return trainer.run(steps);
        },
      };
    });
    const budgets: number[] = [];
    const learner = await createLearner(
      {
        ...(await tinyModel()),
        examples: EXAMPLES,
        weightOf: () => 1,
        settings: { ...RECIPES.tuned, tokenBudget },
        seed: 1,
        rateAt: () => 1e-3,
        budgetLowered: (budget) => budgets.push(budget),
      },
      CPU,
    ).finally(() => spy.mockRestore());
    return { budgets, losses: [...(await learner.learn([EXAMPLES])), ...(await learner.learn([EXAMPLES]))] };
  }

  test('is told from other failures', async () => {
    expect(isOutOfMemory(await realError())).toBe(true);
    expect(isOutOfMemory(new Error('CUDA failure 700: an illegal memory access was encountered'))).toBe(
      false,
    );
  });

  test('lowers the budget, says so, and trains as if it had started there', async () => {
    const { budgets, losses } = await trainWithin(100, 400);
    expect(budgets).toEqual([200, 100]);
    expect(losses).toEqual((await trainWithin(Infinity, 100)).losses);
  });

  test('predicts in smaller micro-batches, and records their budget', async () => {
    const [error, { createPredictor }, { model, weights }] = [await realError(), autograd, await tinyModel()];
    const expected = await (await createScorer(model, weights, CPU)).logits(weights, SEQUENCES);
    const spy = vi.spyOn(autograd, 'createPredictor').mockImplementation(async (...setup) => {
      const predictor = await createPredictor(...setup);
      return {
        ...predictor,
        run(current, microBatches) {
          if (microBatches.some(({ lists }) => lists.padding!.length > 130)) throw error;
          return predictor.run(current, microBatches);
        },
      };
    });
    const facts = {};
    const runtime = { ...CPU, record: (fact: object) => Object.assign(facts, fact) };
    const scorer = await createScorer(model, weights, runtime).finally(() => spy.mockRestore());
    const found = await scorer.logits(weights, SEQUENCES);
    expect(largestDifference(expected.flat(), found.flat())).toBeLessThan(1e-6);
    expect(facts).toEqual({ predictionBudget: 128 });
  });

  test('stops with a remedy if one item is too much', async () => {
    await expect(trainWithin(39, 400)).rejects.toThrow('even with one item at a time');
  });
});
