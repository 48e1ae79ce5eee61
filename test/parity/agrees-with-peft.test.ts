import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Tensor, usableDevices, type Weights } from '@threadwise/autograd';
import { type EncoderModel, type Precision, RECIPES } from '@threadwise/contracts';
import {
  type Adapter,
  createLearner,
  createScorer,
  initialAdapters,
  isOfHead,
  peftName,
  readSafetensors,
  writePeft,
} from '@threadwise/models';
import { describe, expect, test } from 'vitest';
import { withFormulaHead } from '../support/formula-head.ts';
import { cosineOf, gradientOf } from '../support/gradient-of.ts';
import { expectTensors, type ReferenceRun, relativeError } from '../support/reference-runs.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

const REFERENCE = join(import.meta.dirname, '../reference/training');
const DEVICES = await usableDevices();
const CASES = [
  'bert',
  'bert-target',
  'roberta',
  'electra',
  'distilbert',
  'mpnet',
  'modernbert',
  'deberta-v3',
].flatMap((name) => DEVICES.map((device) => [name, device] as const));

describe.each(CASES)('adapters on a tiny %s on %s', async (name, device) => {
  const file = (path: string) => join(REFERENCE, name, path);
  const run = JSON.parse(readFileSync(file('adapters/run.json'), 'utf8')) as ReferenceRun &
    Pick<Adapter, 'rank' | 'layers'> & { headRate: number };
  const whole = await withFormulaHead(
    { config: file('config.json'), weights: file('model.safetensors') },
    run,
  );
  const model: EncoderModel = {
    ...whole.model,
    adapter: { rank: run.rank, layers: run.layers, precision: 'fp32', encoder: '' },
  };
  const saved = await readSafetensors(file('adapters/adapter_model.safetensors'));
  const frozen = new Map([...whole.weights].filter(([key]) => !isOfHead(key)));
  const weights = new Map(
    Array.from(initialAdapters(model, 0).keys(), (key) => [
      key,
      (whole.weights.get(key) ?? saved.get(peftName(model.encoder, key))) as Tensor,
    ]),
  );
  const batches = run.batches.map((batch) =>
    batch.map(({ tokens, target }) => ({
      tokens: Int32Array.from(tokens),
      label: String(target),
      weight: run.classWeights[target]!,
    })),
  );
  const asSaved = (found: Weights) =>
    new Map(
      Array.from(found, ([key, tensor]) => [isOfHead(key) ? key : peftName(model.encoder, key), tensor]),
    );

  test('are exported with the names and values that PEFT saves', async () => {
    const folder = scratchFolder();
    await writePeft({ ...model, weights }, folder);
    expect(await readSafetensors(join(folder, 'adapter_model.safetensors'))).toEqual(saved);
  });

  test('have the same logits', async () => {
    const scorer = await createScorer(model, weights, { device }, frozen);
    const logits = await scorer.logits(
      weights,
      batches[0]!.map(({ tokens }) => tokens),
    );
    expect(relativeError(logits.flat(), run.logits.flat())).toBeLessThan(1e-4);
  });

  test('have the same gradients, those of the marker rows included', async () => {
    await expectTensors(
      asSaved(await gradientOf({ model, weights, frozen }, batches[0]!, { device })),
      file('adapters/gradients.safetensors'),
    );
  });

  test("have the same weights after ten steps, with the head's own rate", async () => {
    const settings = {
      ...RECIPES.tuned,
      weightDecay: run.weightDecay,
      clipNorm: run.clipNorm,
      dropout: 0,
      tokenBudget: 40,
    };
    const learner = await createLearner(
      {
        model,
        weights,
        frozen,
        headRate: run.headRate,
        weightOf: (label) => run.classWeights[Number(label)]!,
        examples: batches.flat(),
        settings,
        seed: 0,
        rateAt: () => run.learningRate,
      },
      { device },
    );
    expect(relativeError(await learner.learn(batches), run.losses)).toBeLessThan(1e-4);
    await expectTensors(asSaved(learner.weights()), file('adapters/trained.safetensors'));
  });

  test.runIf(device === 'cpu')('have nearly the same gradient in int8', async () => {
    const gradient = (precision: Precision) =>
      gradientOf({ model, weights, frozen }, batches[0]!, { device: 'cpu', precision });
    const cosine = cosineOf(await gradient('int8'), await gradient('fp32'));
    // With six items, a few of the head's ReLUs that change side make most of the difference.
    expect(cosine).toBeGreaterThan(0.95);
    expect(cosine).toBeLessThan(1 - 1e-6);
  });
});
