import { join } from 'node:path';
import { ENCODER_MODEL, HISTORY, type Task, writeJson } from '@threadwise/contracts';
import { writeSafetensors } from '@threadwise/models';
import { fineTune, type RunInputs, type RunSettings } from './fine-tune.ts';
import { writeHeldOut } from './held-out.ts';

export const train: Task<RunSettings, RunInputs> = async (settings, inputs, out, context) => {
  const { model, weights, history, validation } = await fineTune(
    { ...settings, stopAfter: null },
    inputs,
    context,
  );
  await writeJson(join(out, 'history.json'), HISTORY, history);
  await writeJson(join(out, 'model.json'), ENCODER_MODEL, model);
  await writeSafetensors(join(out, 'model.safetensors'), weights);
  await writeHeldOut(out, validation.truth, validation.probabilities);
};
