import { join } from 'node:path';
import { LOGISTIC_MODEL, readJson, writeJson } from '@threadwise/contracts';
import { readSafetensors, writeArrays } from '../safetensors.ts';
import type { LogisticModel } from './logistic.ts';
import { packVocabulary, unpackVocabulary } from './vocabulary.ts';

export async function writeLogistic(
  folder: string,
  { terms, weights, ...model }: LogisticModel,
): Promise<void> {
  await writeJson(join(folder, 'model.json'), LOGISTIC_MODEL, model);
  await writeArrays(join(folder, 'model.safetensors'), { terms: packVocabulary(terms), weights });
}

export async function readLogistic(files: { model: string; weights: string }): Promise<LogisticModel> {
  const model = await readJson(files.model, LOGISTIC_MODEL);
  const tensors = await readSafetensors(files.weights);
  return {
    ...model,
    terms: unpackVocabulary(tensors.get('terms')!),
    weights: tensors.get('weights')!.data as Float32Array,
  };
}
