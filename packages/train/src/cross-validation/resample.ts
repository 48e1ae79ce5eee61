import { join } from 'node:path';
import {
  CHOICE,
  type CrossValidatedModel,
  GROUPS,
  type PoolPart,
  readJson,
  readParquet,
  RESAMPLES,
  type Task,
  UserError,
  writeJson,
} from '@threadwise/contracts';
import { taskScore } from '@threadwise/metrics';
import { createRandom } from '@threadwise/random';
import { drawShare } from './draws.ts';
import { createEstimator } from './estimators.ts';
import { examplesAt, fitChoice, predictLabels } from './fitting.ts';

export interface ResampleSettings {
  model: CrossValidatedModel;
  rounds: number;
  trainShare: number;
  seed: number;
}

export interface ResampleInputs {
  features: Record<PoolPart, string>;
  /** The only file with test labels that any fit is given. Nothing is chosen by what comes of it. */
  groups: string;
  choice: string;
}

/** Splits all the items anew in each round, fits the chosen settings, and scores the rest. Writes resamples.json. */
export const resample: Task<ResampleSettings, ResampleInputs> = async (settings, inputs, out, context) => {
  const { model, rounds, trainShare, seed } = settings;
  const estimator = createEstimator(model, context);
  const choice = await readJson(inputs.choice, CHOICE);
  const { development, test } = inputs.features;
  const rows = (await estimator.read(development)).concat(await estimator.read(test));
  const items = await readParquet(inputs.groups, GROUPS);

  const resamples = [];
  for (let round = 0; round < rounds; round++) {
    // No system names the stream, so all get the same split.
    const { drawn, rest } = drawShare(items, trainShare, createRandom(seed, 'resample', round));
    if (drawn.length === 0 || rest.length === 0) {
      throw new UserError(
        `Drawing the share ${trainShare} of each label set leaves none of the ${items.length} items to ` +
          `${drawn.length === 0 ? 'train' : 'test'} on. Change resamples.trainShare, or label more threads.`,
      );
    }
    const fitted = await fitChoice(estimator, choice, examplesAt(rows, items, drawn), round);
    const held = examplesAt(rows, items, rest);
    const score = taskScore(choice.space.labelling, held.labels, await predictLabels(fitted, held.rows));
    resamples.push({ round, score });
    context.progress({ activity: 'resampling', unit: 'fit', done: round + 1, total: rounds });
  }
  await writeJson(join(out, 'resamples.json'), RESAMPLES, { resamples });
};
