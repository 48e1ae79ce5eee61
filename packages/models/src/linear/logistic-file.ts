import { join } from 'node:path';
import { LOGISTIC_MODEL, readJson, writeJson } from '@threadwise/contracts';
import { readSafetensors, writeSafetensors } from '../safetensors.ts';
import type { LogisticModel } from './logistic.ts';

export async function writeLogistic(folder: string, { weights, ...model }: LogisticModel): Promise<void> {
  await writeJson(join(folder, 'model.json'), LOGISTIC_MODEL, model);
  await writeSafetensors(
    join(folder, 'model.safetensors'),
    new Map([['weights', { data: weights, shape: [weights.length] }]]),
  );
}

export async function readLogistic(files: { model: string; weights: string }): Promise<LogisticModel> {
  const model = await readJson(files.model, LOGISTIC_MODEL);
  const tensors = await readSafetensors(files.weights);
  return { ...model, weights: tensors.get('weights')!.data as Float32Array };
}
