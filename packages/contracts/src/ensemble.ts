/** Several runs of one system as one model. They share their training data, and so their columns. */
import { readFile } from 'node:fs/promises';
import { HELD_OUT, type HeldOutItem } from './held-out.ts';
import { inTurn } from './in-turn.ts';
import { type LabelSpace, labelSpaceSchema } from './label-space.ts';
import { readParquet } from './parquet-table.ts';
import { sum } from './sum.ts';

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

export function meanRow(rows: readonly (readonly number[])[]): number[] {
  return rows[0]!.map((_, column) => sum(rows, (row) => row[column]!) / rows.length);
}
