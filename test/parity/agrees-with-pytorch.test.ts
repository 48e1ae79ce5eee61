import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { usableDevices } from '@threadwise/autograd';
import { createLearner, createScorer, itemLoss, paddedModel, targetsOf } from '@threadwise/models';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { describe, expect, test } from 'vitest';
import { withFormulaHead } from '../support/formula-head.ts';
import { gradientOf } from '../support/gradient-of.ts';
import { errorOfReal } from '../support/real-logits.ts';
import { expectTensors, type ReferenceRun, relativeError } from '../support/reference-runs.ts';

const REFERENCE = join(import.meta.dirname, '../reference/training');
const DEVICES = await usableDevices();
const onEachDevice = (names: string[]) =>
  names.flatMap((name) => DEVICES.map((device) => [name, device] as const));
const NO_ALPHA = { alpha: 0, secondAlpha: null };

const TINY = readdirSync(REFERENCE).filter((name) => !name.endsWith('.json'));

describe.each(onEachDevice(TINY))('a tiny %s on %s', async (name, device) => {
  const folder = join(REFERENCE, name);
  const run = JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8')) as ReferenceRun;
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

  test.runIf(device === 'cpu')('gives them as an exported graph too, beside padding', async () => {
    const length = Math.max(...sequences.map((tokens) => tokens.length));
    const padded = (at: (token: number | undefined) => number) =>
      new Tensor(
        'int64',
        sequences.flatMap((tokens) => Array.from({ length }, (_, i) => at(tokens[i]))),
        [sequences.length, length],
      );
    const session = await InferenceSession.create(paddedModel(model, weights, (logits) => logits));
    const { probabilities } = await session.run({
      input_ids: padded((token) => token ?? 1),
      attention_mask: padded((token) => Number(token !== undefined)),
    });
    expect(relativeError(probabilities!.data as Float32Array, run.logits.flat())).toBeLessThan(1e-4);
  });

  test('has the same gradient for every parameter', async () => {
    const items = first.map((item, i) => ({ ...item, weight: shares[i]! }));
    const byName = await gradientOf({ model, weights }, items, { device });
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
    expect(await errorOfReal(name, device)).toBeLessThan(1e-3);
  });
});
