import { join } from 'node:path';
import { FASTTEXT_MODEL, readJson, writeJson } from '@threadwise/contracts';
import { packVocabulary, unpackVocabulary } from '../linear/vocabulary.ts';
import { readSafetensors, writeArrays } from '../safetensors.ts';
import type { FastTextModel } from './fasttext.ts';

export async function writeFastText(
  folder: string,
  { words, buckets, weights, ...model }: FastTextModel,
): Promise<void> {
  await writeJson(join(folder, 'model.json'), FASTTEXT_MODEL, model);
  await writeArrays(join(folder, 'model.safetensors'), { words: packVocabulary(words), buckets, weights });
}

export async function readFastText(files: { model: string; weights: string }): Promise<FastTextModel> {
  const model = await readJson(files.model, FASTTEXT_MODEL);
  const tensors = await readSafetensors(files.weights);
  return {
    ...model,
    words: unpackVocabulary(tensors.get('words')!),
    buckets: tensors.get('buckets')!.data as Int32Array,
    weights: tensors.get('weights')!.data as Float32Array,
  };
}
