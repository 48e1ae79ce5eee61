import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  gradients,
  integers,
  lookUpWeights,
  openSession,
  ragged,
  usableDevices,
  weightInputs,
} from '@threadwise/autograd';
import type { EncoderModel } from '@threadwise/contracts';
import { resolveEncoder } from '@threadwise/hub';
import {
  batchLoss,
  createLearner,
  createScorer,
  itemLoss,
  LABELLED_FIELDS,
  packBatch,
  readSafetensors,
  targetsOf,
} from '@threadwise/models';
import { describe, expect, test } from 'vitest';
import { withFormulaHead } from '../support/formula-head.ts';

const REFERENCE = join(import.meta.dirname, '../reference/training');
const DEVICES = await usableDevices();
const onEachDevice = (names: string[]) =>
  names.flatMap((name) => DEVICES.map((device) => [name, device] as const));
const NO_ALPHA = { alpha: 0, secondAlpha: null };

interface Run {
  output: EncoderModel['output'];
  pooling: EncoderModel['pooling'];
  classWeights: number[];
  learningRate: number;
  weightDecay: number;
  clipNorm: number;
  batches: { tokens: number[]; target: number }[][];
  logits: number[][];
  losses: number[];
}

type Numbers = ArrayLike<number> & Iterable<number>;

const norm = (values: Iterable<number>) => Math.sqrt([...values].reduce((total, x) => total + x * x, 0));
const errors = (found: Numbers, expected: Numbers) => Array.from(expected, (x, i) => Math.abs(x - found[i]!));
const relativeError = (found: Numbers, expected: Numbers) => norm(errors(found, expected)) / norm(expected);

async function expectTensors(found: ReadonlyMap<string, { data: Numbers }>, path: string): Promise<void> {
  const expected = await readSafetensors(path);
  expect([...found.keys()].sort()).toEqual([...expected.keys()].sort());
  for (const [name, { data }] of expected) {
    expect(found.get(name)!.data.length, name).toBe(data.length);
    // Adding one vector to every key leaves attention as it is, so that gradient is rounding noise alone.
    if (name.endsWith('key.bias'))
      expect(Math.max(...errors(found.get(name)!.data, data)), name).toBeLessThan(1e-5);
    else expect(relativeError(found.get(name)!.data, data), name).toBeLessThan(1e-4);
  }
}

describe.each(onEachDevice(['roberta', 'bert', 'bert-target']))('a tiny %s on %s', async (name, device) => {
  const folder = join(REFERENCE, name);
  const run = JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8')) as Run;
  const files = { config: join(folder, 'config.json'), weights: join(folder, 'model.safetensors') };
  const { model, weights } = await withFormulaHead(files, run);
  const batches = run.batches.map((batch) =>
    batch.map((item) => ({ ...item, label: String(item.target), tokens: Int32Array.from(item.tokens) })),
  );
  const first = batches[0]!;
  const sequences = first.map(({ tokens }) => tokens);
  const totalWeight = first.reduce((total, { target }) => total + run.classWeights[target]!, 0);
  const shares = first.map(({ target }) => run.classWeights[target]! / totalWeight);
  const targets = first.map(({ label }) => targetsOf(model.space, label, NO_ALPHA));

  test('has the same logits, and the same loss from them', async () => {
    const logits = await (await createScorer(model, weights, { device })).logits(weights, sequences);
    expect(relativeError(logits.flat(), run.logits.flat())).toBeLessThan(1e-4);
    const losses = shares.map((share, i) => share * itemLoss(model, logits[i]!, targets[i]!).crossEntropy);
    expect(losses.reduce((a, b) => a + b)).toBeCloseTo(run.losses[0]!, 5);
  });

  test('has the same gradient for every parameter', async () => {
    const inputs = weightInputs(weights);
    const batch = ragged(LABELLED_FIELDS);
    const loss = batchLoss(model, lookUpWeights(weights.keys(), inputs), batch.at(integers([0])));
    const session = await openSession([...inputs, ...batch.inputs], gradients(loss, inputs), { device });
    const truth = targets.flatMap((item) => item.truth);
    const rivals = targets.flatMap((item) => item.rivals);
    const found = await session.run([
      ...weights.values(),
      ...batch.feed([{ ...packBatch(sequences), truth, rivals, share: shares }]),
    ]);
    const byName = new Map([...weights.keys()].map((key, i) => [key, found[i]!]));
    await expectTensors(byName, join(folder, 'gradients.safetensors'));
  });

  test('has the same weights after ten steps, untrained embedding rows included', async () => {
    const settings = {
      ...run,
      ...NO_ALPHA,
      dropout: 0,
      encoderDropout: null,
      tokenBudget: 40,
      precision: 'fp32' as const,
    };
    const learner = await createLearner(
      {
        model,
        weights,
        weightOf: (label) => run.classWeights[Number(label)]!,
        examples: batches.flat(),
        settings,
        seed: 0,
        rateAt: () => run.learningRate,
      },
      { device },
    );
    const losses = [
      ...(await learner.learn(batches.slice(0, 3))),
      ...(await learner.learn(batches.slice(3))),
    ];
    expect(relativeError(losses, run.losses)).toBeLessThan(1e-4);
    await expectTensors(learner.weights(), join(folder, 'trained.safetensors'));
  });
});

describe('the real', () => {
  const ALWAYS = ['FacebookAI/roberta-base', 'sentence-transformers/all-MiniLM-L6-v2'];
  // XLM-R is a download of 1.1 GB, so it is checked only where the real corpora are.
  test.each(
    onEachDevice(process.env.THREADWISE_TEST_DATA ? [...ALWAYS, 'FacebookAI/xlm-roberta-base'] : ALWAYS),
  )('%s on %s has the same logits', { timeout: 600_000 }, async (name, device) => {
    const path = join(REFERENCE, `${name.split('/')[1]!}.json`);
    const expected = JSON.parse(readFileSync(path, 'utf8')) as {
      sequences: number[][];
      logits: number[][];
    };
    const { model, weights } = await withFormulaHead(await resolveEncoder(name, { base: REFERENCE }), {
      output: 'logits',
      pooling: 'first',
    });
    const sequences = expected.sequences.map((tokens) => Int32Array.from(tokens));
    const logits = await (await createScorer(model, weights, { device })).logits(weights, sequences);
    expect(Math.max(...errors(logits.flat(), expected.logits.flat()))).toBeLessThan(1e-3);
  });
});
