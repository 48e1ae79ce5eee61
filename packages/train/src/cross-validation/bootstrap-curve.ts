import { join } from 'node:path';
import {
  CHOICE,
  type CrossValidatedModel,
  CURVE_DRAWS,
  FOLDS,
  type History,
  POOL_IDS,
  type PoolPart,
  readJson,
  readParquet,
  type Task,
  UserError,
  writeJson,
} from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { drawShare } from './draws.ts';
import { createEstimator } from './estimators.ts';
import { examplesAt, fitChoice, predictLabels } from './fitting.ts';

export interface BootstrapCurveSettings {
  model: CrossValidatedModel;
  rounds: number;
  shares: number[];
  seed: number;
  /** Settings that replace the chosen ones. */
  fixed: History['settings'];
}

export interface BootstrapCurveInputs {
  features: Record<PoolPart, string>;
  folds: string;
  /** Of the test items. */
  ids: string;
  choice: string;
}

/** Fits fresh draws of each share of the development items, and predicts the test items. Writes draws.json. */
export const bootstrapCurve: Task<BootstrapCurveSettings, BootstrapCurveInputs> = async (
  { model, rounds, shares, seed, fixed },
  inputs,
  out,
  context,
) => {
  const estimator = createEstimator(model, context);
  const { trial, space } = await readJson(inputs.choice, CHOICE);
  const choice = { trial: { ...trial, settings: { ...trial.settings, ...fixed } }, space };
  const rows = await estimator.read(inputs.features.development);
  const queries = await estimator.read(inputs.features.test);
  const items = await readParquet(inputs.folds, FOLDS);

  const draws = [];
  for (const trainShare of shares.toSorted((a, b) => a - b)) {
    for (let round = 0; round < rounds; round++) {
      // No system names the stream, so all get the same draw.
      const { drawn } = drawShare(items, trainShare, createRandom(seed, 'curve', trainShare, round));
      if (drawn.length === 0) {
        throw new UserError(
          `Drawing the share ${trainShare} of each label set leaves none of the ${items.length} items to train on. ` +
            'Raise the smallest of bootstrapCurve.shares, or label more threads.',
        );
      }
      const fitted = await fitChoice(estimator, choice, examplesAt(rows, items, drawn), round);
      draws.push({ trainShare, trainItems: drawn.length, labels: await predictLabels(fitted, queries) });
      context.progress({
        activity: 'drawing a curve',
        unit: 'fit',
        done: draws.length,
        total: shares.length * rounds,
      });
    }
  }
  const ids = (await readParquet(inputs.ids, POOL_IDS)).map(({ id }) => id);
  await writeJson(join(out, 'draws.json'), CURVE_DRAWS, { ids, draws });
};
