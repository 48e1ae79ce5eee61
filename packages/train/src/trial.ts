import { join } from 'node:path';
import { HISTORY, type Task, writeJson } from '@threadwise/contracts';
import { fineTune, type RunInputs, type TrialSettings } from './fine-tune.ts';

/** A run that keeps only its history, to score one point of a search. */
export const trial: Task<TrialSettings, RunInputs> = async (settings, inputs, out, context) => {
  const { history } = await fineTune(settings, inputs, context);
  await writeJson(join(out, 'history.json'), HISTORY, history);
};
