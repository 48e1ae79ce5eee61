import {
  compareText,
  CURVE_DRAWS,
  DATA_SUMMARY,
  type DataSummary,
  GRID_SCORES,
  HISTORY,
  INPUT_STATISTICS,
  ITEMS,
  type JsonArtifact,
  MESSAGES,
  type Prediction,
  PREDICTIONS,
  readJson,
  readParquet,
  RESAMPLES,
  SPLITS,
  UserError,
} from '@threadwise/contracts';
import { indexLabels, scoresOf, tallyOf } from '@threadwise/metrics';
import { className } from './class-name.ts';
import { dummies } from './dummies.ts';
import {
  type Experiment,
  type RunRecord,
  scoreSystem,
  type SystemRecord,
  type TestSet,
} from './experiment.ts';
import type { EvaluateInputs, EvaluateSettings, SystemInputs, SystemSettings } from './task-types.ts';

export async function readExperiment(
  { systems, bestOf }: EvaluateSettings,
  inputs: EvaluateInputs,
): Promise<Experiment> {
  const summary = await readJson(inputs.summary, DATA_SUMMARY);
  const test = await readTestSet(summary, inputs);
  const records = dummies(summary, test);
  for (const [i, system] of systems.entries())
    records.push(await readSystem(system, inputs.systems[i]!, test));
  return { summary, test, systems: records.map((record) => scoreSystem(record, test, bestOf)) };
}

async function readSystem(system: SystemSettings, files: SystemInputs, test: TestSet): Promise<SystemRecord> {
  const { index, truth } = test;
  const runs: RunRecord[] = [];
  for (const { history, predictions } of files.runs) {
    runs.push({
      history: history === undefined ? null : await readJson(history, HISTORY),
      predicted: joinById(
        await readParquet(predictions, PREDICTIONS),
        `${system.name} (${predictions})`,
        test,
      ),
    });
  }
  const draws = (await readEach(files.curveDraws, CURVE_DRAWS)).flatMap(({ ids, draws }) =>
    draws.map(({ labels, ...size }) => {
      const rows = labels.map((label, i) => ({ id: ids[i]!, label }));
      const predicted = joinById(rows, `${system.name} (on its learning curve)`, test);
      return { ...size, score: scoresOf(index, tallyOf(index, truth, predicted)).score };
    }),
  );
  const resamples = (await readEach(files.resamples, RESAMPLES)).flatMap((file) => file.resamples);
  return {
    ...system,
    statistics: files.statistics === undefined ? null : await readJson(files.statistics, INPUT_STATISTICS),
    trials:
      files.grid === undefined
        ? await readEach(files.trials, HISTORY)
        : (await readJson(files.grid, GRID_SCORES)).trials,
    runs,
    resamples: resamples.sort((a, b) => a.round - b.round).map(({ score }) => score),
    draws: draws.sort((a, b) => a.trainShare - b.trainShare),
  };
}

/** One file at a time: a full experiment has hundreds, more than some systems let a process open. */
async function readEach<T>(paths: readonly string[] | undefined, artifact: JsonArtifact<T>): Promise<T[]> {
  const values: T[] = [];
  for (const path of paths ?? []) values.push(await readJson(path, artifact));
  return values;
}

async function readTestSet(summary: DataSummary, inputs: EvaluateInputs): Promise<TestSet> {
  for (const split of ['train', 'test'] as const) {
    if (summary.splits[split].items > 0) continue;
    throw new UserError(`The ${split} split has no items. Change data.split, or label more threads.`);
  }
  const labels = SPLITS.flatMap((split) => summary.splits[split].labels.map(({ label }) => label));
  const index = indexLabels(summary.labelling, labels);
  const items = (await readParquet(inputs.items, ITEMS)).sort((a, b) => compareText(a.id, b.id));
  const messages = new Map((await readParquet(inputs.messages, MESSAGES)).map((row) => [row.id, row]));
  return {
    index,
    ids: items.map(({ id }) => id),
    truth: Int32Array.from(items, ({ label }) => index.numberOf(label)!),
    targets: items.map(({ message }) => messages.get(message)!),
    messages,
  };
}

/** Scores of different systems compare only if each covers exactly the test items. */
function joinById(
  rows: readonly Pick<Prediction, 'id' | 'label'>[],
  system: string,
  { ids, index }: TestSet,
): Int32Array {
  const itemOf = new Map(ids.map((id, item) => [id, item]));
  const refuse = (problem: string) =>
    new UserError(
      `The predictions of the system ${system} ${problem}. Label each test item once, from among ` +
        `${index.classes.map((one) => JSON.stringify(className(one, index))).join(', ')}.`,
    );
  const predicted = new Int32Array(ids.length).fill(-1);
  for (const { id, label } of rows) {
    const [item, number] = [itemOf.get(id), index.numberOf(label)];
    if (item === undefined) throw refuse(`name ${JSON.stringify(id)}, which is not a test item`);
    if (predicted[item] !== -1) throw refuse(`name the item ${JSON.stringify(id)} twice`);
    if (number === undefined) {
      throw refuse(`give the item ${JSON.stringify(id)} the unknown label ${JSON.stringify(label)}`);
    }
    predicted[item] = number;
  }
  const missing = ids.filter((_, item) => predicted[item] === -1);
  if (missing.length > 0) {
    throw refuse(
      `lack ${missing.length} of the ${ids.length} test items, such as ${JSON.stringify(missing[0])}`,
    );
  }
  return predicted;
}
