import {
  CURVE_DRAWS,
  DATA_SUMMARY,
  GRID_SCORES,
  HISTORY,
  INPUT_STATISTICS,
  type JsonArtifact,
  PREDICTIONS,
  RESAMPLES,
  STRUCTURE_MODEL,
} from '@threadwise/contracts';
import { scoresOf, tallyOf } from '@threadwise/labels';
import { inTurn } from '@threadwise/lists';
import { readJson, readParquet } from '@threadwise/tables';
import { bestConstantScore } from './best-constant.ts';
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
import { readTestSets } from './read-test-set.ts';
import type { EvaluateInputs, EvaluateSettings, SystemInputs, SystemSettings } from './task-types.ts';

export async function readExperiment(
  { systems, bestOf }: EvaluateSettings,
  inputs: EvaluateInputs,
): Promise<Experiment> {
  const summary = await readJson(inputs.summary, DATA_SUMMARY);
  const { test, whole, seen } = await readTestSets(summary, systems, inputs);
  const scored = dummies(summary, whole ?? test).map((record) =>
    scoreSystem(onScoredItems(record, test, whole), test, bestOf),
  );
  for (const [i, settings] of systems.entries()) {
    const files = inputs.systems[i]!;
    const record = await readSystem(settings, files, test, whole ?? test);
    const system = scoreSystem(onScoredItems(record, test, whole), test, bestOf);
    scored.push({ ...system, ensemble: await scoreEnsemble(system, files, test) });
  }
  const constant = (seen?.test.enoughUnseen ?? true) ? bestConstantScore(test) : null;
  return { summary, test, seen, bestConstantScore: constant, systems: scored };
}

/** Of each run's predictions for the `whole` test split, keeps their score and those for the items of `test`. */
function onScoredItems(system: SystemRecord, { setAside }: TestSet, whole: TestSet | null): SystemRecord {
  if (!whole) return system;
  const { index, ids, truth } = whole;
  const runs = system.runs.map(({ history, predicted }) => ({
    history,
    predicted: predicted.filter((_, item) => !setAside.has(ids[item]!)),
    allItemsScore: scoresOf(index, tallyOf(index, truth, predicted)).score,
  }));
  return { ...system, runs };
}

async function readSystem(
  system: SystemSettings,
  files: SystemInputs,
  test: TestSet,
  whole: TestSet,
): Promise<SystemRecord> {
  const { index, truth } = test;
  const runs: RunRecord[] = [];
  for (const { history, predictions } of files.runs) {
    runs.push({
      history: (await readGiven(history, HISTORY)) ?? null,
      predicted: joinById(
        await readParquet(predictions, PREDICTIONS),
        `${system.name} (${predictions})`,
        whole,
      ),
    });
  }
  const { ids = [], draws = [] } = (await readGiven(files.curveDraws, CURVE_DRAWS)) ?? {};
  const scoredDraws = draws.map(({ labels, ...size }) => {
    const rows = labels.map((label, i) => ({ id: ids[i]!, label }));
    const predicted = joinById(rows, `${system.name} (on its learning curve)`, test);
    return { ...size, score: scoresOf(index, tallyOf(index, truth, predicted)).score };
  });
  const resampled = await readGiven(files.resamples, RESAMPLES);
  const grid = await readGiven(files.grid, GRID_SCORES);
  return {
    ...system,
    statistics: (await readGiven(files.statistics, INPUT_STATISTICS)) ?? null,
    truncation: await readGiven(files.truncation, INPUT_STATISTICS),
    effects: (await readGiven(files.effects, STRUCTURE_MODEL))?.effects,
    trials: grid?.trials ?? (await inTurn(files.trials, (path) => readJson(path, HISTORY))),
    runs,
    resamples: resampled?.resamples.sort((a, b) => a.round - b.round).map(({ score }) => score) ?? [],
    draws: scoredDraws.sort((a, b) => a.trainShare - b.trainShare),
  };
}

async function readGiven<T>(path: string | undefined, artifact: JsonArtifact<T>): Promise<T | undefined> {
  return path === undefined ? undefined : readJson(path, artifact);
}
