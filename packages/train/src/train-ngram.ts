import { join } from 'node:path';
import { argmax, HISTORY, labelSpace, NGRAM_MODEL, type Task, writeJson } from '@threadwise/contracts';
import { fitNgram, predictNgram, writeNgram } from '@threadwise/models';
import { type DatasetFiles, labelsOf, readDataset, tokensOf } from './dataset.ts';
import { writeHeldOut } from './held-out.ts';
import { validate } from './validation.ts';

export interface NgramSettings {
  /** The inverse strengths of regularisation to choose among on validation. */
  c: number[];
}

/** The fit is deterministic, so there is one run and no seed. Each label or target has a classifier of its own. */
export const trainNgram: Task<NgramSettings, DatasetFiles> = async ({ c }, inputs, out) => {
  const dataset = await readDataset(inputs);
  const labels = labelsOf(dataset.train);
  const space = labelSpace(dataset.labelling, 'relevance', labels);
  const models = fitNgram(space, tokensOf(dataset.train), labels, c);
  const texts = tokensOf(dataset.validation);
  const validations = models.map((model) => validate(space, 'shared', dataset, predictNgram(model, texts)));
  const best = argmax(validations.map(({ score }) => score));
  const validation = validations[best]!;

  await writeJson(join(out, 'history.json'), HISTORY, {
    seed: 0,
    settings: { c: c[best]! },
    epochs: [],
    bestEpoch: null,
    validationScore: validation.score,
  });
  await writeJson(join(out, 'model.json'), NGRAM_MODEL, { space: validation.space });
  await writeNgram(join(out, 'model.safetensors'), models[best]!);
  await writeHeldOut(out, validation.truth, validation.probabilities);
};
