import { join } from 'node:path';
import { PREDICTIONS, type Task } from '@threadwise/contracts';
import { decide } from '@threadwise/labels';
import { type ModelFiles, type ModelKind, withRuntime } from '@threadwise/models';
import { readIds, writeParquet } from '@threadwise/tables';
import { type OfModel, readRows, type RowFile } from './task-files.ts';

export interface PredictInputs extends ModelFiles {
  /** Of the test items. */
  rows: RowFile;
  ids: string;
}

/** Writes predictions.parquet, by the `load` and `predict` that also label new messages. */
export const predict =
  (kind: ModelKind): Task<OfModel, PredictInputs> =>
  async (_, inputs, out, context) => {
    const model = await kind.load(inputs);
    const [rows, ids] = [await readRows(inputs.rows), await readIds(inputs.ids)];
    const all = await withRuntime(context, async (runtime) => kind.predict(model, rows, runtime));
    const predictions = all.map((probabilities, i) => ({
      id: ids[i]!,
      label: decide(model.space, probabilities),
      probabilities,
    }));
    await writeParquet(join(out, 'predictions.parquet'), PREDICTIONS, predictions);
  };
