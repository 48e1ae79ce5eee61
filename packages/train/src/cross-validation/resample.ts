import { join } from 'node:path';
import { CHOICE, GROUPS, type PoolPart, RESAMPLES, type Task, UserError } from '@threadwise/contracts';
import { taskScore } from '@threadwise/labels';
import { type ModelKind, withRuntime } from '@threadwise/models';
import { createRandom } from '@threadwise/random';
import { readJson, readParquet, writeJson } from '@threadwise/tables';
import { type OfModel, readRows, type RowFile } from '../task-files.ts';
import { drawShare } from './draws.ts';
import { examplesAt, labelByDraw } from './fitting.ts';

export interface ResampleSettings extends OfModel {
  rounds: number;
  trainShare: number;
  seed: number;
}

export interface ResampleInputs {
  rows: Record<PoolPart, RowFile>;
  /** The only file with test labels that any fit is given. Nothing is chosen by what comes of it. */
  groups: string;
  choice: string;
}

/** Splits all the items anew in each round, fits the chosen settings, and scores the rest. Writes resamples.json. */
export const resample =
  (kind: ModelKind): Task<ResampleSettings, ResampleInputs> =>
  ({ rounds, trainShare, seed }, inputs, out, context) =>
    withRuntime(context, async (runtime) => {
      const choice = await readJson(inputs.choice, CHOICE);
      const rows = (await readRows(inputs.rows.development)).concat(await readRows(inputs.rows.test));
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
        const [train, held] = [examplesAt(rows, items, drawn), examplesAt(rows, items, rest)];
        const labels = await labelByDraw(kind, choice, { train, seed: round, queries: held.rows }, runtime);
        resamples.push({ round, score: taskScore(choice.space.labelling, held.labels, labels) });
        context.progress({ activity: 'resampling', unit: 'fit', done: round + 1, total: rounds });
      }
      await writeJson(join(out, 'resamples.json'), RESAMPLES, { resamples });
    });
