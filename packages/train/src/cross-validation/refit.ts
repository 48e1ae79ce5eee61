import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  CHOICE,
  type CrossValidatedModel,
  FOLDS,
  HISTORY,
  readJson,
  readParquet,
  type Task,
  writeJson,
} from '@threadwise/contracts';
import { createEstimator } from './estimators.ts';
import { fitChoice } from './fitting.ts';

export interface RefitInputs {
  /** The texts or vectors of the development items. */
  features: string;
  folds: string;
  choice: string;
  /** The choice's out-of-fold probabilities, by which the model is calibrated. */
  heldOut: string;
}

/** Fits the chosen settings to all the development items, and writes the same files as any other run. */
export const refit: Task<{ model: CrossValidatedModel; seed: number }, RefitInputs> = async (
  { model, seed },
  inputs,
  out,
  context,
) => {
  const estimator = createEstimator(model, context);
  const choice = await readJson(inputs.choice, CHOICE);
  const rows = await estimator.read(inputs.features);
  const labels = (await readParquet(inputs.folds, FOLDS)).map(({ label }) => label);
  await (await fitChoice(estimator, choice, { rows, labels }, seed)).save(out);
  await writeJson(join(out, 'history.json'), HISTORY, { ...choice.trial, seed });
  await copyFile(inputs.heldOut, join(out, 'held-out.parquet'));
};
