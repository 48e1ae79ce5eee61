import { join } from 'node:path';
import {
  HELD_OUT,
  HELD_OUT_ROWS,
  ITEMS,
  PREDICTIONS,
  type SystemKind,
  type Task,
} from '@threadwise/contracts';
import { calibrate, calibrationOf, decide, type HeldOutFiles, shownColumns } from '@threadwise/labels';
import { tally } from '@threadwise/lists';
import { readIds, readParquet, writeParquet } from '@threadwise/tables';

export interface CalibrateInputs extends HeldOutFiles {
  /** items.train.parquet */
  items: string;
  /** Of the table whose rows the held-out items are. */
  ids: string;
  /** The model's own, for the test items. */
  predictions: string;
}

/**
 * Writes a run's predictions for people: with ids, named columns and the probabilities that `predict` gives. It is a
 * task of its own, so that no id enters the key of a fit.
 */
export const calibrateRun: Task<{ kind: SystemKind }, CalibrateInputs> = async ({ kind }, inputs, out) => {
  const counts = tally((await readParquet(inputs.items, ITEMS)).map(({ label }) => label));
  const labels = Array.from(counts, ([label, items]) => ({ label, items }));
  const { space, calibration } = await calibrationOf(kind, [inputs], labels);

  const { names, probabilitiesOf } = shownColumns(space);
  const named = <T>(values: T[]) => Object.fromEntries(values.map((value, i) => [`p_${names[i]!}`, value]));
  const columns = { ...PREDICTIONS.columns, ...named(names.map(() => 'number')) };
  const present = (id: string, own: number[]) => {
    const probabilities = calibrate(space, calibration, own);
    return { id, label: decide(space, own), probabilities, ...named(probabilitiesOf(probabilities)) };
  };

  const test = await readParquet(inputs.predictions, PREDICTIONS);
  await writeParquet<object>(
    join(out, 'predictions.parquet'),
    { ...PREDICTIONS, columns },
    test.map(({ id, probabilities }) => present(id, probabilities)),
  );
  const ids = await readIds(inputs.ids);
  const heldOut = await readParquet(inputs.heldOut, HELD_OUT_ROWS);
  await writeParquet<object>(
    join(out, 'held-out.parquet'),
    { ...HELD_OUT, columns: { ...columns, truth: 'text' } },
    heldOut.map(({ row, truth, probabilities }) => ({ ...present(ids[row]!, probabilities), truth })),
  );
};
