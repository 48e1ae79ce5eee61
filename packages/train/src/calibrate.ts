import { join } from 'node:path';
import {
  type Calibration,
  combinedHeldOut,
  combinedSpace,
  decide,
  HELD_OUT,
  HELD_OUT_ROWS,
  HISTORY,
  ITEMS,
  type LabelSpace,
  type ModelKind,
  POOL_IDS,
  PREDICTIONS,
  readJson,
  readParquet,
  shownColumns,
  type Task,
  writeParquet,
} from '@threadwise/contracts';
import { calibrate, fitCalibration, type Training } from '@threadwise/models';

/** model.json, history.json and held-out.parquet. */
export type RunFiles = Record<'model' | 'history' | 'heldOut', string>;

export interface CalibrateInputs extends RunFiles {
  /** items.train.parquet */
  items: string;
  /** Of the table whose rows the held-out items are. */
  ids: string;
  /** The model's own, for the test items. */
  predictions: string;
}

/** Of one run, or of the mean of several. `labels` are those of the training split. */
export async function calibrationOf(
  kind: ModelKind,
  runs: readonly RunFiles[],
  labels: Training['labels'],
): Promise<{ space: LabelSpace; calibration: Calibration }> {
  const space = await combinedSpace(runs.map(({ model }) => model));
  const heldOut = await combinedHeldOut(runs.map(({ heldOut }) => heldOut));
  const { settings } = await readJson(runs[0]!.history, HISTORY);
  return { space, calibration: fitCalibration(space, heldOut, { kind, settings, labels }) };
}

/**
 * Writes a run's predictions for people: with ids, named columns and the probabilities that `predict` gives. It is a
 * task of its own, so that no id enters the key of a fit.
 */
export const calibrateRun: Task<{ kind: ModelKind }, CalibrateInputs> = async ({ kind }, inputs, out) => {
  const counts = new Map<string, number>();
  for (const { label } of await readParquet(inputs.items, ITEMS))
    counts.set(label, (counts.get(label) ?? 0) + 1);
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
  const ids = await readParquet(inputs.ids, POOL_IDS);
  const heldOut = await readParquet(inputs.heldOut, HELD_OUT_ROWS);
  await writeParquet<object>(
    join(out, 'held-out.parquet'),
    { ...HELD_OUT, columns: { ...columns, truth: 'text' } },
    heldOut.map(({ row, truth, probabilities }) => ({ ...present(ids[row]!.id, probabilities), truth })),
  );
};
