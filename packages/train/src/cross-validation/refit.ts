import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CHOICE, FOLDS, HISTORY, type Task } from '@threadwise/contracts';
import { type ModelKind, withRuntime } from '@threadwise/models';
import { readJson, readParquet, writeJson } from '@threadwise/tables';
import { type OfModel, readRows } from '../task-files.ts';
import type { DevelopmentInputs } from './cross-validate.ts';
import { fitChoice } from './fitting.ts';

export interface RefitInputs extends Omit<DevelopmentInputs, 'labelling'> {
  choice: string;
  /** The choice's out-of-fold probabilities, by which the model is calibrated. */
  heldOut: string;
}

/** Fits the chosen settings to all the development items, and writes the same files as a run under holdout. */
export const refit =
  (kind: ModelKind): Task<OfModel & { seed: number }, RefitInputs> =>
  async ({ seed }, inputs, out, context) => {
    const choice = await readJson(inputs.choice, CHOICE);
    const labels = (await readParquet(inputs.folds, FOLDS)).map(({ label }) => label);
    const lesson = {
      train: { rows: await readRows(inputs.rows), labels },
      seed,
      pretrained: inputs.pretrained,
    };
    await kind.save(await withRuntime(context, (runtime) => fitChoice(kind, choice, lesson, runtime)), out);
    await writeJson(join(out, 'history.json'), HISTORY, { ...choice.trial, seed });
    await copyFile(inputs.heldOut, join(out, 'held-out.parquet'));
  };
