import { join } from 'node:path';
import {
  CHOICE,
  type Choice,
  FOLDS,
  GRID_SCORES,
  HELD_OUT_ROWS,
  HISTORY,
  LABELLING,
  SCORE_NAMES,
  type Task,
  type TaskContext,
} from '@threadwise/contracts';
import { itemsToChooseOn, labelSpace, scoreOf, tuneThresholds } from '@threadwise/labels';
import { argmax, groupBy, inTurn, sum } from '@threadwise/lists';
import {
  type Lesson,
  type ModelKind,
  type Pretrained,
  type Row,
  type Runtime,
  withRuntime,
} from '@threadwise/models';
import { readJson, readParquet, writeJson } from '@threadwise/tables';
import { type OfModel, type Point, readRows, type RowFile, writeHeldOut } from '../task-files.ts';
import { examplesAt } from './fitting.ts';
import { teachable } from './teachable.ts';

/** The cross-validation protocol: fit every point of a grid once a fold, and choose by the out-of-fold scores. */

export interface FoldedInputs {
  labelling: string;
  folds: string;
}

export interface DevelopmentInputs extends FoldedInputs {
  /** Of the development items. */
  rows: RowFile;
  pretrained?: Pretrained;
}

type Development = Awaited<ReturnType<typeof readDevelopment>>;

interface Fold extends Pick<Lesson, 'seed' | 'pretrained'> {
  development: Development;
  rows: Row[];
  fold: number;
}

/** A point's settings in force, and each item's probabilities from the fold that did not learn it. */
interface OutOfFold {
  settings: Point;
  probabilities: number[][];
}

/** All folds and points in one task, for a kind whose fit takes seconds. The points have one head. */
export const crossValidate =
  (kind: ModelKind): Task<OfModel & { train: Point[]; seed: number }, DevelopmentInputs> =>
  ({ train: points, seed }, inputs, out, context) =>
    withRuntime(context, async (runtime) => {
      const [development, rows] = [await readDevelopment(inputs), await readRows(inputs.rows)];
      const tried = points.map((settings): OutOfFold => ({ settings, probabilities: [] }));
      const folds = [...development.held.keys()];
      for (const [done, fold] of folds.entries()) {
        await fitFold(kind, { development, rows, fold, seed }, tried, runtime);
        runtime.progress({
          activity: 'cross-validating',
          unit: 'fit',
          done: (done + 1) * points.length,
          total: folds.length * points.length,
        });
      }
      await choose(development, tried, seed, out, context);
    });

/** One fold of one point, for a kind whose fit is worth a cached task. Writes history.json and held-out.parquet. */
export const fold =
  (kind: ModelKind): Task<OfModel & { train: Point; fold: number; seed: number }, DevelopmentInputs> =>
  ({ train, fold, seed }, inputs, out, context) =>
    withRuntime(context, async (runtime) => {
      const [development, rows] = [await readDevelopment(inputs), await readRows(inputs.rows)];
      const tried: OutOfFold = { settings: train, probabilities: [] };
      await fitFold(kind, { development, rows, fold, seed, pretrained: inputs.pretrained }, [tried], runtime);
      const held = development.held.get(fold) ?? [];
      const { trial } = scorePoint({ ...development, held: new Map([[fold, held]]) }, tried, seed);
      await writeJson(join(out, 'history.json'), HISTORY, trial);
      await writeHeldOut(out, development.truth, tried.probabilities, held);
    });

/** Chooses among points whose folds were tasks of their own. */
export const joinFolds: Task<
  { seed: number },
  FoldedInputs & { points: Record<'history' | 'heldOut', string>[][] }
> = async ({ seed }, inputs, out, context) => {
  const tried = await inTurn(inputs.points, async (folds): Promise<OutOfFold> => {
    const probabilities: number[][] = [];
    for (const { heldOut } of folds)
      for (const item of await readParquet(heldOut, HELD_OUT_ROWS))
        probabilities[item.row] = item.probabilities;
    return { settings: (await readJson(folds[0]!.history, HISTORY)).settings as Point, probabilities };
  });
  await choose(await readDevelopment(inputs), tried, seed, out, context);
};

async function readDevelopment(inputs: FoldedInputs) {
  const items = await readParquet(inputs.folds, FOLDS);
  const scored = new Set(itemsToChooseOn(items));
  return {
    labelling: await readJson(inputs.labelling, LABELLING),
    items,
    truth: items.map(({ label }) => label),
    /** The places of each fold's items that count. */
    held: groupBy(
      [...items.keys()].filter((at) => scored.has(items[at]!)),
      (at) => items[at]!.fold,
    ),
  };
}

/** Adds the probabilities of the fold's items to each of `tried`. No fit sees those items, not even to stop early. */
async function fitFold(
  kind: ModelKind,
  { development, rows, fold, ...rest }: Fold,
  tried: OutOfFold[],
  runtime: Runtime,
): Promise<void> {
  const { labelling, items, truth } = development;
  const held = development.held.get(fold) ?? [];
  // One space for all folds, so that their probabilities line up. A fold learns nothing for a column that it lacks.
  const space = labelSpace(labelling, tried[0]!.settings.head, truth);
  const learnt = [...items.keys()].filter((at) => items[at]!.fold !== fold);
  const lesson = { space, train: examplesAt(rows, items, learnt), ...rest };
  const points = tried.map(({ settings }) => settings);
  let done = 0;
  for await (const { model, history } of kind.fit(lesson, points, runtime)) {
    const point = tried[done++]!;
    point.settings = { ...point.settings, ...history?.settings };
    const predicted = await kind.predict(model, examplesAt(rows, items, held).rows, runtime);
    predicted.forEach((row, i) => (point.probabilities[held[i]!] = row));
  }
}

function scorePoint(
  { labelling, truth, held }: Development,
  { settings, probabilities }: OutOfFold,
  seed: number,
): Choice {
  const at = (places: number[]) =>
    [places.map((i) => truth[i]!), places.map((i) => probabilities[i]!)] as const;
  const all = [...held.values()].flat().sort((a, b) => a - b);
  const space = tuneThresholds(labelSpace(labelling, settings.head, truth), settings.thresholds, ...at(all));
  // As in scikit-learn 0.20, which Ferreira and Vlachos used, a fold counts by its size.
  const total = sum([...held.values()], (places) => places.length * scoreOf(space, ...at(places)));
  return {
    trial: { seed, settings, epochs: [], bestEpoch: null, validationScore: total / (all.length || 1) },
    space,
  };
}

/** Writes each point's score to grid.json, the best to choice.json, and its probabilities to held-out.parquet. */
async function choose(
  development: Development,
  tried: OutOfFold[],
  seed: number,
  out: string,
  context: TaskContext,
): Promise<void> {
  const { labelling, items, truth } = development;
  const choices = tried.map((point) => scorePoint(development, point, seed));
  const trials = choices.map(({ trial }) => trial);
  // A tie goes to the earlier point.
  const best = argmax(trials.map(({ validationScore }) => validationScore));
  context.log(`cross-validated ${SCORE_NAMES[labelling.task]} ${trials[best]!.validationScore.toFixed(1)}`);
  await writeJson(join(out, 'grid.json'), GRID_SCORES, { trials });
  await writeJson(join(out, 'choice.json'), CHOICE, choices[best]!);
  const { probabilities } = tried[best]!;
  const kept = teachable(choices[best]!.space, items).filter((at) => at in probabilities);
  await writeHeldOut(out, truth, probabilities, kept);
}
