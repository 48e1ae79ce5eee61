import { join } from 'node:path';
import { ENCODER_MODEL, type TrainSettings } from '@threadwise/contracts';
import { columnCount, probabilities } from '@threadwise/labels';
import { readJson, writeJson } from '@threadwise/tables';
import { type FineTuned, readClassifierWeights } from '../encoders/classifier.ts';
import { fineTune } from '../fine-tuning/fine-tune.ts';
import { createScorer } from '../fine-tuning/scorer.ts';
import type { ModelKind } from '../model-kind.ts';
import { writeSafetensors } from '../safetensors.ts';


/** A pretrained encoder with a new head, fine-tuned on an input's tokens. */
export const encoder: ModelKind<Int32Array, TrainSettings, FineTuned> = {
  async *fit(lesson, points, runtime) {
    for (const settings of points) yield await fineTune(lesson, settings, runtime);
  },

  async predict(model, rows, runtime) {
    // The runs of an ensemble share one graph.
    const key = JSON.stringify([model.encoder, model.pooling, model.output, columnCount(model.space)]);
    const scorer = await runtime.keep(key, () => createScorer(model, model.weights, runtime));
    const logits = await scorer.logits(model.weights, rows, (progress) =>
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
    return { ...model, weights: await readClassifierWeights(model, files.weights) };
  },
};
