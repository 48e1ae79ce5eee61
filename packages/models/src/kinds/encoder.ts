import { join } from 'node:path';
import type { Tensor, Weights } from '@threadwise/autograd';
import { ENCODER_MODEL, type TrainSettings, UserError } from '@threadwise/contracts';
import { columnCount, probabilities } from '@threadwise/labels';
import { readJson, writeJson } from '@threadwise/tables';
import { type FineTuned, readClassifierWeights } from '../encoders/classifier.ts';
import { openFrozen } from '../encoders/frozen-weights.ts';
import { fineTune } from '../fine-tuning/fine-tune.ts';
import { createScorer, optionsFor, type Scorer } from '../fine-tuning/scorer.ts';
import type { ModelKind } from '../model-kind.ts';
import type { Runtime } from '../runtime.ts';
import { writeSafetensors } from '../safetensors.ts';

/** A pretrained encoder with a new head, fine-tuned on an input's tokens. */
export const encoder: ModelKind<Int32Array, TrainSettings, FineTuned> = {
  async *fit(lesson, points, runtime) {
    for (const settings of points) yield await fineTune(lesson, settings, runtime);
  },

  async predict(model, rows, runtime) {
    const { scorer, own } = await openScorer(model, runtime);
    const logits = await scorer.logits(own, rows, (progress) =>
      runtime.progress({ ...progress, activity: 'predicting' }),
    );
    return logits.map((row) => probabilities(model.space, row));
  },

  async save(model, folder) {
    await writeJson(join(folder, 'model.json'), ENCODER_MODEL, model);
    await writeSafetensors(join(folder, 'model.safetensors'), model.weights);
  },

  async load(files) {
    const model = await readJson(files.model, ENCODER_MODEL);
    return {
      ...model,
      weights: await readClassifierWeights(model, files.weights),
      pretrained: files.pretrained,
    };
  },
};

/** `own` are the weights that each call is given. Models that differ only in those share one frozen encoder. */
async function openScorer(model: FineTuned, runtime: Runtime): Promise<{ scorer: Scorer; own: Weights }> {
  const { encoder: config, adapter, weights, pooling, output, headForm } = model;
  const shape = JSON.stringify([adapter, pooling, output, headForm, columnCount(model.space)]);
  if (!adapter) {
    // Packing makes a second copy of the weights. An ensemble's further runs share a graph instead,
    // unless it is int8, or would then upload them at every call.
    const first = await runtime.keep('first', () => Promise.resolve({ model }));
    const packs = first.model === model || runtime.precision === 'int8' || runtime.device !== 'cpu';
    const own = packs ? new Map<string, Tensor>() : weights;
    return {
      scorer: await runtime.keep(packs ? model : shape, () =>
        createScorer(model, own, runtime, packs ? weights : undefined),
      ),
      own,
    };
  }
  const frozen = await openFrozen(model.pretrained!, config, runtime);
  if (frozen.digest !== adapter.encoder)
    throw new UserError(
      `${model.pretrained!.weights} is not the encoder that the adapters were trained on, whose SHA-256 is ${adapter.encoder}.`,
    );

  return {
    scorer: await runtime.keep(shape, () =>
      createScorer(model, weights, optionsFor(model, runtime), frozen.weights),
    ),
    own: weights,
  };
}
