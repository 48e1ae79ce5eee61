import type { LabelSpace } from '@threadwise/contracts';
import type { NgramModel } from './ngram/ngram.ts';
import { readSafetensors, writeArrays } from './safetensors.ts';

export function writeNgram(path: string, { ngrams, idf, weights }: NgramModel): Promise<void> {
  return writeArrays(path, { ngrams, idf, weights });
}

export async function readNgram(path: string, space: LabelSpace): Promise<NgramModel> {
  const tensors = await readSafetensors(path);
  return {
    space,
    ngrams: tensors.get('ngrams')!.data as Int32Array,
    idf: tensors.get('idf')!.data as Float32Array,
    weights: tensors.get('weights')!.data as Float32Array,
  };
}
