import { join } from 'node:path';
import {
  argmax,
  CHOICE,
  type CrossValidatedModel,
  FOLDS,
  GRID_SCORES,
  type History,
  itemsToChooseOn,
  LABELLING,
  labelSpace,
  readJson,
  readParquet,
  SCORE_NAMES,
  sum,
  type Task,
  type TrainSettings,
  writeJson,
} from '@threadwise/contracts';
import { scoreOf } from '@threadwise/metrics';
import { writeHeldOut } from '../held-out.ts';
import { tuneThresholds } from '../thresholds.ts';
import { createEstimator } from './estimators.ts';
import { examplesAt } from './fitting.ts';
import { teachable } from './teachable.ts';

export interface CrossValidateSettings extends Pick<TrainSettings, 'head' | 'thresholds'> {
  model: CrossValidatedModel;
  points: History['settings'][];
  seed: number;
}

export interface CrossValidateInputs {
  labelling: string;
  /** The texts or vectors of the development items. */
  features: string;
  folds: string;
}

/**
 * Fits every point of a grid once a fold. Writes each point's score to grid.json, the best point to choice.json, and
 * its out-of-fold probabilities to held-out.parquet. A tie goes to the earlier point.
 */
export const crossValidate: Task<CrossValidateSettings, CrossValidateInputs> = async (
  { model, head, thresholds, points, seed },
  inputs,
  out,
  context,
) => {
  const labelling = await readJson(inputs.labelling, LABELLING);
  const estimator = createEstimator(model, context);
  const [rows, items] = [await estimator.read(inputs.features), await readParquet(inputs.folds, FOLDS)];
  const truth = items.map(({ label }) => label);
  // One space for all folds, so that their probabilities line up. A fold learns nothing for a column that it lacks.
  const space = labelSpace(labelling, head, truth);
  const scored = new Set(itemsToChooseOn(items));
  const placesOf = (wanted: (item: (typeof items)[number]) => boolean) =>
    items.flatMap((item, at) => (wanted(item) ? at : []));
  const folds = Array.from(new Set(items.map(({ fold }) => fold)), (own) => ({
    learnt: placesOf(({ fold }) => fold !== own),
    held: placesOf((item) => item.fold === own && scored.has(item)),
  })).filter(({ held }) => held.length > 0);

  const outOfFold = points.map(() => new Array<number[]>(items.length));
  let done = 0;
  for (const { learnt, held } of folds) {
    const queries = held.map((at) => rows[at]);
    for await (const fitted of estimator.fit(space, examplesAt(rows, items, learnt), points, seed)) {
      const predicted = outOfFold[done++ % points.length]!;
      (await fitted.predict(queries)).forEach((row, i) => (predicted[held[i]!] = row));
      context.progress({
        activity: 'cross-validating',
        unit: 'fit',
        done,
        total: folds.length * points.length,
      });
    }
  }

  const choices = outOfFold.map((probabilities, i) => {
    const ofScored = <T>(all: T[]) => all.filter((_, at) => scored.has(items[at]!));
    const tuned = tuneThresholds(space, thresholds, ofScored(truth), ofScored(probabilities));
    // As in scikit-learn 0.20, which Ferreira and Vlachos used, a fold counts by its size.
    const total = sum(folds, ({ held }) => {
      const pick = <T>(all: T[]) => held.map((at) => all[at]!);
      return held.length * scoreOf(tuned, pick(truth), pick(probabilities));
    });
    const settings = { head, ...points[i], thresholds };
    const trial = { seed, settings, epochs: [], bestEpoch: null, validationScore: total / scored.size };
    return { trial, space: tuned };
  });
  const trials = choices.map(({ trial }) => trial);
  const best = argmax(trials.map(({ validationScore }) => validationScore));
  context.log(`cross-validated ${SCORE_NAMES[labelling.task]} ${trials[best]!.validationScore.toFixed(1)}`);

  await writeJson(join(out, 'grid.json'), GRID_SCORES, { trials });
  await writeJson(join(out, 'choice.json'), CHOICE, choices[best]!);
  const kept = teachable(space, items).filter((at) => scored.has(items[at]!));
  await writeHeldOut(out, truth, outOfFold[best]!, kept);
};
