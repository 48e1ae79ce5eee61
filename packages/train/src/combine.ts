import { join } from 'node:path';
import {
  FOLDS,
  HELD_OUT_ROWS,
  HISTORY,
  ITEMS,
  MESSAGES,
  PREDICTIONS,
  type Task,
} from '@threadwise/contracts';
import { combinedItems, combinedSpace, decide, sharesOf, taskScore } from '@threadwise/labels';
import { argmax, groupBy, inTurn, sum, tally } from '@threadwise/lists';
import { combinationFiles, combine, fitCombination, type Judged, type ModelFiles } from '@threadwise/models';
import { readIds, readParquet, writeJson, writeParquet } from '@threadwise/tables';

/** A system made of others. It reads what they predicted, and never their weights. */

const FOLD_COUNT = 5;

export interface CombineInputs {
  /** Each with the model.json and held-out.parquet of one run or more, and the ids that those rows refer to. */
  members: { models: string[]; heldOut: string[]; ids: string }[];
  /** items.train.parquet */
  items: string;
  /** What keeps a thread's items together: the validation split's tables, or the folds of cross-validation. */
  groups: Record<'messages' | 'items', string> | { folds: string };
}

interface HeldItem extends Judged {
  id: string;
  /** In the first member's table. */
  row: number;
}

/**
 * Weights the members on their held-out items, and writes the files of a run. Its validation score comes from labels
 * that each fifth of the threads gets from weights fitted to the other four, so that the fit does not flatter it.
 */
export const combineRuns: Task<{ seed: number }, CombineInputs> = async ({ seed }, inputs, out) => {
  const spaces = await inTurn(inputs.members, ({ models }) => combinedSpace(models));
  const space = spaces[0]!;
  const items = await readHeldItems(inputs.members);
  const counts = tally((await readParquet(inputs.items, ITEMS)).map(({ label }) => label));
  const shares = sharesOf(
    space,
    Array.from(counts, ([label, items]) => ({ label, items })),
  );
  const { model, balance } = fitCombination(space, items, shares);

  const heldOut = new Map<HeldItem, number[]>();
  const folds = (await foldsOf(items, inputs.groups)).map((held) => {
    const left = new Set(held);
    const others = items.filter((item) => !left.has(item));
    const fit = (balances?: number[]) =>
      others.length > 0 ? fitCombination(space, others, shares, balances).model : model;
    // What is kept has the model's own balance throughout, so that calibration can undo it.
    const [fitted, alike] = [fit(), fit([balance])];
    for (const item of held) heldOut.set(item, combine(alike, item.opinions));
    return {
      truth: held.map(({ truth }) => truth),
      labels: held.map(({ opinions }) => decide(fitted.space, combine(fitted, opinions))),
    };
  });
  // As its members are scored: on the whole split, or by a mean over folds.
  const parts =
    'folds' in inputs.groups
      ? folds
      : [{ truth: folds.flatMap(({ truth }) => truth), labels: folds.flatMap(({ labels }) => labels) }];
  const validationScore =
    sum(parts, ({ truth, labels }) => truth.length * taskScore(space.labelling, truth, labels)) /
    items.length;

  await writeJson(join(out, 'history.json'), HISTORY, {
    seed,
    settings: { balance },
    epochs: [],
    bestEpoch: null,
    validationScore,
    weights: [...model.weights],
  });
  await combinationFiles.save(model, out);
  await writeParquet(
    join(out, 'held-out.parquet'),
    HELD_OUT_ROWS,
    items.map((item) => ({ truth: item.truth, probabilities: heldOut.get(item)!, row: item.row })),
  );
};

/** Writes predictions.parquet from the members' own: for each, those of one run or more. */
export const predictCombined: Task<object, ModelFiles & { members: string[][] }> = async (_, inputs, out) => {
  const model = await combinationFiles.load(inputs);
  const members = await inTurn(inputs.members, async (paths) => {
    const rows = combinedItems(await inTurn(paths, (path) => readParquet(path, PREDICTIONS)));
    return new Map(rows.map(({ id, probabilities }) => [id, probabilities]));
  });
  const predictions = Array.from(members[0]!.keys(), (id) => {
    const probabilities = combine(
      model,
      members.map((member) => member.get(id)!),
    );
    return { id, label: decide(model.space, probabilities), probabilities };
  });
  await writeParquet(join(out, 'predictions.parquet'), PREDICTIONS, predictions);
};

/** Each member's table has an order of its own, so they are joined by id. */
async function readHeldItems(members: CombineInputs['members']): Promise<HeldItem[]> {
  const tables = await inTurn(members, async (member) => {
    const ids = await readIds(member.ids);
    const rows = combinedItems(await inTurn(member.heldOut, (path) => readParquet(path, HELD_OUT_ROWS)));
    return new Map(rows.map((item) => [ids[item.row]!, item]));
  });
  return Array.from(tables[0]!, ([id, { truth, row }]) => ({
    id,
    truth,
    row,
    opinions: tables.map((table) => table.get(id)!.probabilities),
  }));
}

async function foldsOf(items: HeldItem[], groups: CombineInputs['groups']): Promise<HeldItem[][]> {
  if ('folds' in groups) {
    const rows = await readParquet(groups.folds, FOLDS);
    return [...groupBy(items, ({ row }) => rows[row]!.fold).values()];
  }
  const threadOf = new Map(
    (await readParquet(groups.messages, MESSAGES)).map(({ id, thread }) => [id, thread]),
  );
  const messageOf = new Map((await readParquet(groups.items, ITEMS)).map(({ id, message }) => [id, message]));
  const threads = [...groupBy(items, ({ id }) => threadOf.get(messageOf.get(id)!)).values()];
  const units = threads.length > 1 ? threads : items.map((item) => [item]);
  const folds = Array.from({ length: Math.min(FOLD_COUNT, units.length) }, (): HeldItem[][] => []);
  const sizes = folds.map(() => 0);
  for (const unit of units.toSorted((a, b) => b.length - a.length)) {
    const smallest = argmax(sizes.map((size) => -size));
    folds[smallest]!.push(unit);
    sizes[smallest]! += unit.length;
  }
  return folds.map((fold) => fold.flat());
}
