import type { LabelSpace } from '@threadwise/contracts';
import type { NgramModel } from './ngram/index.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';

export function writeNgram(path: string, { ngrams, idf, weights }: NgramModel): Promise<void> {
  const arrays = Object.entries({ ngrams, idf, weights });
  return writeSafetensors(
    path,
    new Map(arrays.map(([name, data]) => [name, { data, shape: [data.length] }])),
  );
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
