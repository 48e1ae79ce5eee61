import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as autograd from '@threadwise/autograd';
import { usableDevices, type Weights } from '@threadwise/autograd';
import {
  type Device,
  type EncoderModel,
  EXAMPLES,
  HISTORY,
  LABELLING,
  RECIPES,
  SILENT,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import { chunks } from '@threadwise/lists';
import {
  type Adapter,
  createLearner,
  initialAdapters,
  initialWeights,
  kindNamed,
  readEncoderWeights,
  readSafetensors,
  writeSafetensors,
} from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { packSequences, readEncoderConfig, readJson, writeJson, writeTokens } from '@threadwise/tables';
import { holdOut } from '@threadwise/train';
import { describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';

const random = createRandom('examples');
const SEPARATOR = 2;
const claim = () => [...Array.from({ length: random.below(30) }, () => 5 + random.below(100)), SEPARATOR];
const EXAMPLE_LIST = Array.from({ length: 96 }, (_, i) => ({
  tokens: Int32Array.of(...claim(), ...claim()),
  label: String(i % 2),
}));

async function trainSixSteps({
  tokenBudget = 2000,
  stepsPerCall = 6,
  threads = 2,
  dropoutSeed = 1,
  device = 'cpu' as Device,
  pooling = 'first' as EncoderModel['pooling'],
  adapters = null as Adapter['precision'] | null,
}): Promise<Weights> {
  const files = await writeTinyEncoder(scratchFolder());
  const model = {
    encoder: await readEncoderConfig(files.config),
    space: labelSpace(SINGLE_LABEL, 'powerset', ['0', '1']),
    pooling,
    output: 'logits' as const,
    ...(adapters && { adapter: { rank: 4, layers: 'all' as const, precision: adapters, encoder: '' } }),
  };
  const learner = await createLearner(
    {
      model,
      weights: adapters ? initialAdapters(model, 1) : await initialWeights(model, files.weights, 1),
      frozen: adapters ? await readEncoderWeights(files.weights, model.encoder) : undefined,
      examples: EXAMPLE_LIST,
      weightOf: (label) => (label === '0' ? 1 : 3),
      settings: {
        ...RECIPES.tuned,
        dropout: 0.25,
        encoderDropout: 0.1,
        tokenBudget,
        precision: adapters ?? 'fp32',
      },
      seed: dropoutSeed,
      rateAt: (step) => 1e-3 / (step + 1),
    },
    { device, threads },
  );
  for (const call of chunks(chunks(EXAMPLE_LIST, 16), stepsPerCall)) await learner.learn(call);
  return learner.weights();
}

function largestDifference(a: Weights, b: Weights): number {
  const differences = Array.from(a, ([name, { data }]) =>
    data.reduce((most, value, i) => Math.max(most, Math.abs(value - b.get(name)!.data[i]!)), 0),
  );
  return Math.max(...differences);
}

const SETUPS = (await usableDevices()).flatMap((device) =>
  (['first', 'target'] as const).flatMap((pooling) =>
    ([null, 'fp32'] as const).map((adapters) => ({ device, pooling, adapters })),
  ),
);

describe.each(SETUPS)('on $device, pooling $pooling, adapters $adapters', (setup) => {
  const differenceFrom = async (change: object) =>
    largestDifference(await trainSixSteps({ ...change, ...setup }), await trainSixSteps(setup));

  // With these shapes one thread rounds as two do; with others it may not.
  test.each([{ stepsPerCall: 1 }, { stepsPerCall: 4 }, { threads: 1 }])(
    'with dropout on, %j gives the same bytes',
    async (change) => {
      expect(await differenceFrom(change)).toBe(0);
    },
  );

  test.each([1, 150])(
    'with dropout on, a budget of %i tokens changes only the rounding',
    async (tokenBudget) => {
      expect(await differenceFrom({ tokenBudget })).toBeLessThan(1e-5);
    },
  );

  test('other dropout masks change far more than the rounding', async () => {
    expect(await differenceFrom({ dropoutSeed: 2 })).toBeGreaterThan(1e-3);
  });
});

test('int8 adapters repeat to the byte, and another budget moves them far less than other dropout masks', async () => {
  const trained = (change: object) => trainSixSteps({ adapters: 'int8', pooling: 'target', ...change });
  const usual = await trained({});
  for (const change of [{ stepsPerCall: 1 }, { threads: 1 }])
    expect(largestDifference(await trained(change), usual)).toBe(0);
  // A last bit can tip a value into the next of 255 steps, so the bound of fp32 does not hold.
  expect(largestDifference(await trained({ tokenBudget: 1 }), usual)).toBeLessThan(
    largestDifference(await trained({ dropoutSeed: 2 }), usual) / 10,
  );
});

const INT8 = { adapterRank: 4, adapterLayers: 'all', precision: 'int8' } as const;

const train = holdOut(kindNamed('encoder'));

async function runInputs(shift = 0) {
  const folder = scratchFolder();
  const examples = join(folder, 'examples.arrow');
  const label = EXAMPLE_LIST.map((_, i) => String((i + shift) % 2));
  await writeTokens(examples, EXAMPLES, {
    ...packSequences(EXAMPLE_LIST.map(({ tokens }) => tokens)),
    label,
  });
  const labelling = join(folder, 'labelling.json');
  await writeJson(labelling, LABELLING, SINGLE_LABEL);
  return { pretrained: await writeTinyEncoder(folder), labelling, train: examples, validation: examples };
}

test.each(['tuned', 'paper'] as const)('two runs of the %s recipe write the same bytes', async (recipe) => {
  const inputs = await runInputs();
  const filesOf = async (seed: number) => {
    const out = scratchFolder();
    await train({ model: 'encoder', train: { ...RECIPES[recipe], maxEpochs: 2 }, seed }, inputs, out, SILENT);
    return Promise.all(
      ['model.safetensors', 'history.json', 'held-out.parquet'].map((name) =>
        readFile(join(out, name), 'base64'),
      ),
    );
  };
  const first = await filesOf(1);
  expect(await filesOf(1)).toEqual(first);
  expect((await filesOf(2))[0]).not.toEqual(first[0]);
});

test("the saved weights are the best epoch's, not the last", async () => {
  // The same items with the labels swapped: the better the model fits, the worse it validates.
  const inputs = { ...(await runInputs()), validation: (await runInputs(1)).train };
  const run = async (maxEpochs: number) => {
    const out = scratchFolder();
    const settings = {
      ...RECIPES.paper,
      output: 'logits',
      sampling: 'full',
      learningRate: 3e-3,
      patience: 9,
      maxEpochs,
    } as const;
    await train({ model: 'encoder', train: settings, seed: 1 }, inputs, out, SILENT);
    const history = await readJson(join(out, 'history.json'), HISTORY);
    return { ...history, weights: await readFile(join(out, 'model.safetensors'), 'base64') };
  };
  const long = await run(6);
  expect(long.bestEpoch).toBeLessThan(long.epochs.length);
  expect(long.weights === (await run(long.bestEpoch!)).weights).toBe(true);
});

test.each([{}, INT8])(
  'a run with %j that is stopped again and again, or whose checkpoint is damaged, gives the bytes of an unbroken one',
  async (changes) => {
    // The labels are swapped on validation, so that the weights to keep are those of an early epoch.
    const inputs = { ...(await runInputs()), validation: (await runInputs(1)).train };
    const settings = {
      model: 'encoder',
      train: {
        ...RECIPES.tuned,
        selectBy: 'loss',
        learningRate: 3e-3,
        batchSize: 48,
        maxEpochs: 3,
        ...changes,
      },
      seed: 1,
    } as const;
    const file = join(scratchFolder(), 'checkpoint.safetensors');
    const log: string[] = [];
    /** A run that is asked to stop makes one more call to the runtime, and its first call holds one step. */
    const attempt = async (stop?: 'at once' | 'after an epoch') => {
      const [out, stopper] = [scratchFolder(), new AbortController()];
      if (stop === 'at once') stopper.abort('stopped');
      await train(settings, inputs, out, {
        ...SILENT,
        log(line) {
          log.push(line);
          if (stop && line.startsWith('epoch')) stopper.abort('stopped');
        },
        checkpoint: { file, everySeconds: 3600, stop: stopper.signal },
      });
      return Promise.all(
        ['model.safetensors', 'history.json', 'held-out.parquet'].map((name) =>
          readFile(join(out, name), 'base64'),
        ),
      );
    };
    const unbroken = await attempt();

    for (const stop of ['at once', 'at once', 'after an epoch'] as const)
      await expect(attempt(stop)).rejects.toBe('stopped');
    expect(await attempt()).toEqual(unbroken);
    expect(log.filter((line) => line.startsWith('resuming'))).toEqual([
      'resuming at epoch 1, step 1',
      'resuming at epoch 1, step 2',
      'resuming at epoch 2, step 1',
    ]);

    const bytes = await readFile(file);
    await writeFile(file, bytes.fill(7, bytes.length >> 1, (bytes.length >> 1) + 4));
    expect(await attempt()).toEqual(unbroken);
    expect(log).toContain('the checkpoint is damaged, so the run starts again');
  },
);

test('a run that is resumed keeps the budget to which running out of memory lowered it', async () => {
  const inputs = await runInputs();
  const file = join(scratchFolder(), 'checkpoint.safetensors');
  const attempt = async (tokenBudget: number, stop?: AbortSignal) => {
    const [out, facts] = [scratchFolder(), {}];
    await train(
      { model: 'encoder', train: { ...RECIPES.tuned, maxEpochs: 1, tokenBudget }, seed: 1 },
      inputs,
      out,
      {
        ...SILENT,
        record: (fact) => Object.assign(facts, fact),
        ...(stop && { checkpoint: { file, everySeconds: 3600, stop } }),
      },
    );
    return { facts, weights: await readFile(join(out, 'model.safetensors'), 'base64') };
  };
  const { createTrainer } = autograd;
  const spy = vi.spyOn(autograd, 'createTrainer').mockImplementationOnce(async (...setup) => {
    const trainer = await createTrainer(...setup);
    return { ...trainer, run: vi.fn(trainer.run).mockRejectedValueOnce(new Error('out of memory')) };
  });
  await expect(attempt(400, AbortSignal.abort('stopped'))).rejects.toBe('stopped');
  spy.mockRestore();

  const resumed = await attempt(400, new AbortController().signal);
  expect(resumed.facts).toMatchObject({ tokenBudget: 200 });
  expect(resumed.weights === (await attempt(200)).weights).toBe(true);
});

test('a run in mixed precision records how many steps it skipped', async () => {
  const facts: object[] = [];
  const settings = { ...RECIPES.tuned, precision: 'fp16', maxEpochs: 1 } as const;
  await train({ model: 'encoder', train: settings, seed: 1 }, await runInputs(), scratchFolder(), {
    ...SILENT,
    record: (fact) => facts.push(fact),
  });
  expect(facts).toContainEqual({ stepsSkipped: 0 });
});

test.each([
  [NaN, 'holds numbers that are not finite'],
  [3e38, 'not finite at step 1'],
])('weights of %d stop training at once', async (weight, message) => {
  const inputs = await runInputs();
  const weights = await readSafetensors(inputs.pretrained.weights);
  weights.get('embeddings.word_embeddings.weight')!.data.fill(weight);
  await writeSafetensors(inputs.pretrained.weights, weights);
  await expect(
    train({ model: 'encoder', train: RECIPES.tuned, seed: 1 }, inputs, scratchFolder(), SILENT),
  ).rejects.toThrow(message);
});

test('weights that do not fit the config are refused by name', async () => {
  const inputs = await runInputs();
  const config = await readEncoderConfig(inputs.pretrained.config);
  await writeFile(inputs.pretrained.config, JSON.stringify({ ...config, num_hidden_layers: 3 }));
  await expect(
    train({ model: 'encoder', train: RECIPES.tuned, seed: 1 }, inputs, scratchFolder(), SILENT),
  ).rejects.toThrow(
    'encoder.layer.2.attention.self.query.weight should be floats of shape [32, 32], and is missing',
  );
});
