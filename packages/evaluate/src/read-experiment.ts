import {
  compareText,
  DATA_SUMMARY,
  type DataSummary,
  HISTORY,
  INPUT_STATISTICS,
  ITEMS,
  MESSAGES,
  PREDICTIONS,
  readJson,
  readParquet,
  SPLITS,
  UserError,
} from '@threadwise/contracts';
import type { RunRecord, SystemRecord, TestSet } from './experiment.ts';
import type { EvaluateInputs, SystemSettings } from './task-types.ts';

export async function readExperiment(
  systems: readonly SystemSettings[],
  inputs: EvaluateInputs,
): Promise<{ summary: DataSummary; test: TestSet; records: SystemRecord[] }> {
  const summary = await readJson(inputs.summary, DATA_SUMMARY);
  const test = await readTestSet(summary, inputs);
  const records: SystemRecord[] = [];
  // One file at a time: a full experiment has hundreds, more than some systems let a process open.
  for (const [i, system] of systems.entries()) {
    const files = inputs.systems[i]!;
    const trials = [];
    for (const trial of files.trials) trials.push(await readJson(trial, HISTORY));
    const runs: RunRecord[] = [];
    for (const { history, predictions } of files.runs) {
      runs.push({
        history: history === undefined ? null : await readJson(history, HISTORY),
        predicted: await readPredicted(predictions, system.name, test),
      });
    }
    const statistics =
      files.statistics === undefined ? null : await readJson(files.statistics, INPUT_STATISTICS);
    records.push({ ...system, statistics, trials, runs });
  }
  return { summary, test, records };
}

async function readTestSet(summary: DataSummary, inputs: EvaluateInputs): Promise<TestSet> {
  for (const split of ['train', 'test'] as const) {
    if (summary.splits[split].items > 0) continue;
    throw new UserError(`The ${split} split has no items. Change data.split, or label more threads.`);
  }
  const labels = SPLITS.flatMap((split) => summary.splits[split].labels.map(({ label }) => label));
  const classes = [...new Set(labels)].sort(compareText);
  const classOf = indexByValue(classes);
  const items = (await readParquet(inputs.items, ITEMS)).sort((a, b) => compareText(a.id, b.id));
  const messages = new Map((await readParquet(inputs.messages, MESSAGES)).map((row) => [row.id, row]));
  return {
    classes,
    ids: items.map(({ id }) => id),
    truth: Int32Array.from(items, ({ label }) => classOf.get(label)!),
    targets: items.map(({ message }) => messages.get(message)!),
    messages,
  };
}

/** Joins by id. Scores of different systems compare only if each covers exactly the test items. */
async function readPredicted(path: string, system: string, { ids, classes }: TestSet): Promise<Int32Array> {
  const [itemOf, classOf] = [indexByValue(ids), indexByValue(classes)];
  const refuse = (problem: string) =>
    new UserError(
      `The predictions of the system ${system} (${path}) ${problem}. Give each test item one of the labels ` +
        `${classes.map((label) => JSON.stringify(label)).join(', ')}.`,
    );
  const predicted = new Int32Array(ids.length).fill(-1);
  for (const { id, label } of await readParquet(path, PREDICTIONS)) {
    const [item, predictedClass] = [itemOf.get(id), classOf.get(label)];
    if (item === undefined) throw refuse(`name ${JSON.stringify(id)}, which is not a test item`);
    if (predicted[item] !== -1) throw refuse(`name the item ${JSON.stringify(id)} twice`);
    if (predictedClass === undefined) {
      throw refuse(`give the item ${JSON.stringify(id)} the unknown label ${JSON.stringify(label)}`);
    }
    predicted[item] = predictedClass;
  }
  const missing = ids.filter((_, item) => predicted[item] === -1);
  if (missing.length > 0) {
    throw refuse(
      `lack ${missing.length} of the ${ids.length} test items, such as ${JSON.stringify(missing[0])}`,
    );
  }
  return predicted;
}

function indexByValue(values: readonly string[]): Map<string, number> {
  return new Map(values.map((value, i) => [value, i]));
}
