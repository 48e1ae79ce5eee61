import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  bySplit,
  CURVE_DRAWS,
  type CurveDraws,
  DATA_SUMMARY,
  evaluationSchema,
  EXAMPLE_THREADS,
  GRID_SCORES,
  HISTORY,
  INPUT_STATISTICS,
  ITEMS,
  type JsonArtifact,
  MESSAGES,
  type ParquetTable,
  type Prediction,
  PREDICTIONS,
  RESAMPLES,
  RESULTS,
  SILENT,
  TEST_SIGHTINGS,
} from '@threadwise/contracts';
import { readJson, writeJson, writeParquet } from '@threadwise/tables';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { evaluate } from './evaluate.ts';
import type { SystemRecord, TestSet } from './experiment.ts';
import type {
  EvaluateInputs,
  EvaluateSettings,
  SubsetInputs,
  SystemInputs,
  SystemSettings,
} from './task-types.ts';

export interface Data {
  set: TestSet;
  /** Training items of each label that the data has. */
  train: number[];
  validation?: number[];
  /** Changes each file of predictions. */
  edit?: (rows: Prediction[]) => Prediction[];
  /** Of every system. */
  draws?: CurveDraws['draws'];
}

/** Writes the records as the earlier stages would. */
export async function writeInputs(
  records: SystemRecord[],
  { set, train, validation = train, edit = (rows) => rows, draws = [] }: Data,
): Promise<EvaluateInputs> {
  const folder = scratchFolder();
  let files = 0;
  const json = async <T>(artifact: JsonArtifact<T>, value: T) => {
    const path = join(folder, String(files++));
    return writeJson(path, artifact, value).then(() => path);
  };
  const parquet = async <Row extends object>(table: ParquetTable<Row>, rows: Iterable<Row>) => {
    const path = join(folder, String(files++));
    return writeParquet(path, table, rows).then(() => path);
  };
  const { labels: names, labelling } = set.index;
  const labelled = (numbers: Int32Array) =>
    set.ids.map((id, item) => ({ id, label: names[numbers[item]!]! }));
  const split = (counts: number[]) => {
    const labels = counts.flatMap((items, i) => (items > 0 ? { label: names[i]!, items } : []));
    const items = counts.reduce((sum, count) => sum + count);
    return { threads: 10, items, labels, chainLengths: [{ claims: 2, items }] };
  };
  const testCounts = names.map((_, i) => set.truth.filter((label) => label === i).length);
  const systems: SystemInputs[] = [];
  for (const { runs, trials, trainShare, model, folds, resamples } of records) {
    const totals = {
      items: 100 * trainShare,
      tokens: 900,
      truncated: 4,
      claimsDropped: 10,
      claimsBefore: 50,
      shortened: 1,
    };
    const splits = { ...bySplit(() => totals), test: { ...totals, truncated: 0 } };
    systems.push({
      statistics: model === 'external' || folds ? undefined : await json(INPUT_STATISTICS, { splits }),
      trials: folds ? [] : await Promise.all(trials.map((trial) => json(HISTORY, trial))),
      grid: folds ? await json(GRID_SCORES, { trials }) : undefined,
      runs: await Promise.all(
        runs.map(async ({ history, predicted }) => ({
          history: history ? await json(HISTORY, history) : undefined,
          predictions: await parquet(
            PREDICTIONS,
            edit(labelled(predicted).map((row) => ({ ...row, probabilities: [] }))),
          ),
        })),
      ),
      // The last round first.
      resamples: await json(RESAMPLES, {
        resamples: resamples.map((score, round) => ({ round, score })).reverse(),
      }),
      curveDraws: await json(CURVE_DRAWS, { ids: set.ids, draws }),
    });
  }
  return {
    summary: await json(DATA_SUMMARY, {
      layout: 'table',
      labelling,
      synthetic: true,
      messages: 200,
      threads: 30,
      features: set.targets.some(({ parent }) => parent) ? ['replies', 'authors', 'times'] : [],
      splitMethod: 'hashed',
      splits: { train: split(train), validation: split(validation), test: split(testCounts) },
      repairs: [{ kind: 'orphan', count: 2, rule: 'It starts a thread.' }],
    }),
    messages: await parquet(MESSAGES, set.messages.values()),
    items: await parquet(
      ITEMS,
      labelled(set.truth).map((row) => ({ ...row, message: row.id })),
    ),
    sightings: await parquet(
      TEST_SIGHTINGS,
      set.ids.map((id, item) => ({
        id,
        conversation: set.conversations[item]!,
        seen: null,
        seenInDevelopment: null,
      })),
    ),
    systems,
  };
}

/** Runs the task, and reads what it wrote. */
export async function evaluated(
  records: SystemRecord[],
  inputs: EvaluateInputs | SubsetInputs,
  settings: Partial<EvaluateSettings> = {},
) {
  const folder = scratchFolder();
  const defaults = { ...evaluationSchema.parse({}), includeText: true, systems: records as SystemSettings[] };
  await evaluate({ ...defaults, ...settings }, inputs, folder, SILENT);
  const [resultsPath, examplesPath] = [join(folder, 'results.json'), join(folder, 'examples.json')];
  return {
    ...(await readJson(resultsPath, RESULTS)),
    examples: await readJson(examplesPath, EXAMPLE_THREADS),
    text: (await readFile(resultsPath, 'utf8')) + (await readFile(examplesPath, 'utf8')),
  };
}
