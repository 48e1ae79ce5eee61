import { readFile } from 'node:fs/promises';
import {
  type Calibration,
  HELD_OUT,
  type HeldOutItem,
  HISTORY,
  type LabelSpace,
  labelSpaceSchema,
  type SystemKind,
} from '@threadwise/contracts';
import { inTurn, meanRow } from '@threadwise/lists';
import { readJson, readParquet } from '@threadwise/tables';
import { fitCalibration } from './calibration.ts';
import type { Training } from './training-shares.ts';

/** Several runs of one system as one model. They share their training data, and so their columns. */

/** From each run's model.json, of any kind. Each run tunes its own thresholds, so those are averaged. */
export async function combinedSpace(models: readonly string[]): Promise<LabelSpace> {
  const spaces = await inTurn(models, async (path) => {
    const { space } = JSON.parse(await readFile(path, 'utf8')) as { space?: unknown };
    return labelSpaceSchema.parse(space);
  });
  const space = spaces[0]!;
  if (space.kind !== 'labels') return space;
  return { ...space, thresholds: meanRow((spaces as (typeof space)[]).map(({ thresholds }) => thresholds)) };
}

/** From each run's held-out.parquet. */
export async function combinedHeldOut(paths: readonly string[]): Promise<HeldOutItem[]> {
  return combinedItems(await inTurn(paths, (path) => readParquet(path, HELD_OUT)));
}

/** The runs list the same items in the same order. Each gets its mean probabilities, and the rest from the first run. */
export function combinedItems<Item extends { probabilities: number[] }>(runs: readonly Item[][]): Item[] {
  return runs[0]!.map((item, i) => ({
    ...item,
    probabilities: meanRow(runs.map((run) => run[i]!.probabilities)),
  }));
}

/** model.json, history.json and held-out.parquet. */
export type HeldOutFiles = Record<'model' | 'history' | 'heldOut', string>;

/** Of one run, or of the mean of several. `labels` are those of the training split. */
export async function calibrationOf(
  kind: SystemKind,
  runs: readonly HeldOutFiles[],
  labels: Training['labels'],
): Promise<{ space: LabelSpace; calibration: Calibration }> {
  const space = await combinedSpace(runs.map(({ model }) => model));
  const heldOut = await combinedHeldOut(runs.map(({ heldOut }) => heldOut));
  const { settings } = await readJson(runs[0]!.history, HISTORY);
  return { space, calibration: fitCalibration(space, heldOut, { kind, settings, labels }) };
}
