import {
  compareText,
  CURVE_DRAWS,
  DATA_SUMMARY,
  type DataSummary,
  GRID_SCORES,
  HISTORY,
  INPUT_STATISTICS,
  inTurn,
  ITEMS,
  type JsonArtifact,
  MESSAGES,
  PREDICTIONS,
  readJson,
  readParquet,
  RESAMPLES,
  SPLITS,
  UserError,
} from '@threadwise/contracts';
import { indexLabels, scoresOf, tallyOf } from '@threadwise/metrics';
import { dummies } from './dummies.ts';
import { scoreEnsemble } from './ensemble.ts';
import {
  type Experiment,
  type RunRecord,
  scoreSystem,
  type SystemRecord,
  type TestSet,
} from './experiment.ts';
import { joinById } from './join-by-id.ts';
import type { EvaluateInputs, EvaluateSettings, SystemInputs, SystemSettings } from './task-types.ts';

export async function readExperiment(
  { systems, bestOf }: EvaluateSettings,
  inputs: EvaluateInputs,
): Promise<Experiment> {
  const summary = await readJson(inputs.summary, DATA_SUMMARY);
  const test = await readTestSet(summary, inputs);
  const scored = dummies(summary, test).map((record) => scoreSystem(record, test, bestOf));
  for (const [i, settings] of systems.entries()) {
    const files = inputs.systems[i]!;
    const system = scoreSystem(await readSystem(settings, files, test), test, bestOf);
    scored.push({ ...system, ensemble: await scoreEnsemble(system, files, test) });
  }
  return { summary, test, systems: scored };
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

function readEach<T>(paths: readonly string[] | undefined, artifact: JsonArtifact<T>): Promise<T[]> {
  return inTurn(paths ?? [], (path) => readJson(path, artifact));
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
