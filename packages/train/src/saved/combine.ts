/** Several runs of one system as one model. They share their training data, and so their columns. */
import { readFile } from 'node:fs/promises';
import {
  type Calibration,
  HELD_OUT,
  type LabelSpace,
  labelSpaceSchema,
  readParquet,
} from '@threadwise/contracts';
import { fitCalibration } from '@threadwise/models';

/** From each run's model.json, of any kind. Each run tunes its own thresholds, so those are averaged. */
export async function combinedSpace(models: readonly string[]): Promise<LabelSpace> {
  const spaces = await Promise.all(
    models.map(async (path) => {
      const { space } = JSON.parse(await readFile(path, 'utf8')) as { space?: unknown };
      return labelSpaceSchema.parse(space);
    }),
  );
  const space = spaces[0]!;
  if (space.kind !== 'labels') return space;
  return { ...space, thresholds: meanRow((spaces as (typeof space)[]).map(({ thresholds }) => thresholds)) };
}

/** From each run's held-out.parquet. Their rows are the same items, in the same order. */
export async function combinedCalibration(
  space: LabelSpace,
  heldOut: readonly string[],
): Promise<Calibration> {
  const runs = await Promise.all(heldOut.map((path) => readParquet(path, HELD_OUT)));
  const items = runs[0]!.map(({ truth }, i) => ({
    truth,
    probabilities: meanRow(runs.map((run) => run[i]!.probabilities)),
  }));
  return fitCalibration(space, items);
}

export function meanRow(rows: readonly (readonly number[])[]): number[] {
  return rows[0]!.map((_, column) => rows.reduce((total, row) => total + row[column]!, 0) / rows.length);
}
