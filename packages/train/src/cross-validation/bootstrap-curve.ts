import { join } from 'node:path';
import {
  CHOICE,
  CURVE_DRAWS,
  FOLDS,
  type History,
  type PoolPart,
  type Task,
  UserError,
} from '@threadwise/contracts';
import { type ModelKind, withRuntime } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { readIds, readJson, readParquet, writeJson } from '@threadwise/tables';
import { type OfModel, readRows, type RowFile } from '../task-files.ts';
import { drawShare } from './draws.ts';
import { examplesAt, labelByDraw } from './fitting.ts';

export interface BootstrapCurveSettings extends OfModel {
  rounds: number;
  shares: number[];
  seed: number;
  /** Settings that replace the chosen ones. */
  fixed: History['settings'];
}

export interface BootstrapCurveInputs {
  rows: Record<PoolPart, RowFile>;
  folds: string;
  /** Of the test items. */
  ids: string;
  choice: string;
}

/** Fits fresh draws of each share of the development items, and predicts the test items. Writes draws.json. */
export const bootstrapCurve =
  (kind: ModelKind): Task<BootstrapCurveSettings, BootstrapCurveInputs> =>
  ({ rounds, shares, seed, fixed }, inputs, out, context) =>
    withRuntime(context, async (runtime) => {
      const { trial, space } = await readJson(inputs.choice, CHOICE);
      const choice = { trial: { ...trial, settings: { ...trial.settings, ...fixed } }, space };
      const rows = await readRows(inputs.rows.development);
      const queries = await readRows(inputs.rows.test);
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
          const train = examplesAt(rows, items, drawn);
          const labels = await labelByDraw(kind, choice, { train, seed: round, queries }, runtime);
          draws.push({ trainShare, trainItems: drawn.length, labels });
          context.progress({
            activity: 'drawing a curve',
            unit: 'fit',
            done: draws.length,
            total: shares.length * rounds,
          });
        }
      }
      await writeJson(join(out, 'draws.json'), CURVE_DRAWS, { ids: await readIds(inputs.ids), draws });
    });
