import { join } from 'node:path';
import { HISTORY, NGRAM_CLASSES, type Task, writeJson } from '@threadwise/contracts';
import { fitNgram, predictNgram, writeNgram } from '@threadwise/models';
import { argmax, type DatasetFiles, readDataset, validationScore } from './dataset.ts';

export interface NgramSettings {
  /** The inverse strengths of regularisation to choose among on validation. */
  c: number[];
}

/** The fit is deterministic, so there is one run and no seed. */
export const trainNgram: Task<NgramSettings, DatasetFiles> = async ({ c }, inputs, out) => {
  const dataset = await readDataset(inputs);
  const { classes, train, validation } = dataset;
  const models = fitNgram(
    train.map(({ tokens }) => tokens),
    train.map(({ target }) => target),
    classes.length,
    c,
  );
  const texts = validation.map(({ tokens }) => tokens);
  const scores = models.map((model) => validationScore(dataset, predictNgram(model, texts)));
  const best = argmax(scores);

  await writeJson(join(out, 'history.json'), HISTORY, {
    seed: 0,
    settings: { c: c[best]! },
    epochs: [],
    bestEpoch: null,
    validationScore: scores[best]!,
  });
  await writeJson(join(out, 'model.json'), NGRAM_CLASSES, { classes });
  await writeNgram(join(out, 'model.safetensors'), models[best]!);
};
