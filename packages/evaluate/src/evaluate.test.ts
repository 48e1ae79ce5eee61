import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  bySplit,
  DATA_SUMMARY,
  evaluationSchema,
  EXAMPLE_THREADS,
  HISTORY,
  INPUT_STATISTICS,
  ITEMS,
  type JsonArtifact,
  MESSAGES,
  type ParquetTable,
  type Prediction,
  PREDICTIONS,
  readJson,
  RESULTS,
  SILENT,
  writeJson,
  writeParquet,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { evaluate } from './evaluate.ts';
import { dialogues, historyOf, noisyRuns, recordOf, testSetOf } from './experiment.fixture.ts';
import type { SystemRecord } from './experiment.ts';
import type { EvaluateSettings, SystemInputs, SystemSettings } from './task-types.ts';

const SET = testSetOf(dialogues(10, 4));
const WRONG = SET.truth.map((label) => 1 - label);

/** Writes the records as the earlier stages would, and evaluates them. `edit` changes each file of predictions. */
async function run(
  records: SystemRecord[],
  { set = SET, train = [30, 70], edit = (rows: Prediction[]) => rows, ...settings }: Options = {},
) {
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
  const labelled = (classes: Int32Array) =>
    set.ids.map((id, item) => ({ id, label: set.classes[classes[item]!]! }));
  const split = (counts: number[]) => {
    const labels = counts.flatMap((items, c) => (items > 0 ? { label: set.classes[c]!, items } : []));
    const items = counts.reduce((sum, count) => sum + count);
    return { threads: 10, items, labels, chainLengths: [{ claims: 2, items }] };
  };
  const testCounts = set.classes.map((_, c) => set.truth.filter((label) => label === c).length);
  const systems: SystemInputs[] = [];
  for (const { runs, trials, trainShare, model } of records) {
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
      statistics: model === 'external' ? undefined : await json(INPUT_STATISTICS, { splits }),
      trials: await Promise.all(trials.map((trial) => json(HISTORY, trial))),
      runs: await Promise.all(
        runs.map(async ({ history, predicted }) => ({
          history: history ? await json(HISTORY, history) : undefined,
          predictions: await parquet(
            PREDICTIONS,
            edit(labelled(predicted).map((row) => ({ ...row, probabilities: [] }))),
          ),
        })),
      ),
    });
  }
  const inputs = {
    summary: await json(DATA_SUMMARY, {
      layout: 'table',
      labelling: SINGLE_LABEL,
      synthetic: true,
      messages: 200,
      threads: 30,
      features: ['replies', 'authors', 'times'],
      splitMethod: 'hashed',
      splits: { train: split(train), validation: split(train), test: split(testCounts) },
      repairs: [{ kind: 'orphan', count: 2, rule: 'It starts a thread.' }],
    }),
    messages: await parquet(MESSAGES, set.messages.values()),
    items: await parquet(
      ITEMS,
      labelled(set.truth).map((row) => ({ ...row, message: row.id })),
    ),
    systems,
  };
  const defaults = { ...evaluationSchema.parse({}), includeText: true, systems: records as SystemSettings[] };
  await evaluate({ ...defaults, ...settings }, inputs, folder, SILENT);
  const [resultsPath, examplesPath] = [join(folder, 'results.json'), join(folder, 'examples.json')];
  return {
    ...(await readJson(resultsPath, RESULTS)),
    examples: await readJson(examplesPath, EXAMPLE_THREADS),
    text: (await readFile(resultsPath, 'utf8')) + (await readFile(examplesPath, 'utf8')),
  };
}

interface Options extends Partial<EvaluateSettings> {
  set?: typeof SET;
  /** Training items of each class. */
  train?: number[];
  edit?: (rows: Prediction[]) => Prediction[];
}

const experiment = [
  recordOf('pair', noisyRuns('pair', SET, 0.6, 3)),
  recordOf('tc+u', noisyRuns('tc+u', SET, 0.9, 3), { input: 'tc+u' }),
];

test("with RumourEval's label counts, MAJORITY is the paper's row and RANDOM is uniform", async () => {
  const truth = [771, 92, 56, 91].flatMap((items, c) => new Array<number>(items).fill(c));
  const set = testSetOf(dialogues(101, 10), undefined, truth, ['comment', 'deny', 'query', 'support']);
  const [majority, random] = (await run([], { set, train: [2896, 335, 358, 633] })).systems;
  const row = [majority!.classF1[0]!, majority!.weightedF1, majority!.macroF1];
  expect(row.map(({ mean }) => mean.toFixed(1))).toEqual(['86.6', '66.1', '21.6']);
  expect(majority!.macroF1).toMatchObject({ sd: 0, n: 1 });
  for (const share of random!.confusion.percent[0]!) expect(Math.abs(share - 25)).toBeLessThan(2);
  expect(random!.macroF1.sd).toBeGreaterThan(0);
});

test('the dummies know only the training split, and a class that it lacks is named and scored 0', async () => {
  const truth = SET.ids.map((_, item) => (item < 30 ? 0 : item < 35 ? 1 : 2));
  const set = testSetOf(dialogues(10, 4), undefined, truth, ['__proto__', 'constructor', 'unseen']);
  const { systems, data } = await run([], { set, train: [30, 70, 0] });
  expect(systems[0]!.confusion.items).toEqual([
    [0, 30, 0],
    [0, 5, 0],
    [0, 5, 0],
  ]);
  expect(systems[0]!.macroF1.mean).toBeCloseTo((200 * 5) / 45 / 3);
  expect(systems[1]!.confusion.items.map((row) => row[2])).toEqual([0, 0, 0]);
  expect(data).toMatchObject({
    unseenClasses: ['unseen'],
    synthetic: true,
    repairs: [{ kind: 'orphan', count: 2 }],
  });
  expect(data.splits.train.labels.map(({ percent }) => percent)).toEqual([30, 70, 0]);
  expect(data.splits.test.chainLengths).toEqual([{ claims: 2, items: 40, percent: 100 }]);
});

test('the reported runs are the best on validation, with the mean of all beside them', async () => {
  const settings = { learningRate: 2 };
  const runs = [SET.truth, WRONG, SET.truth, SET.truth].map((predicted, seed) => ({
    predicted,
    history: historyOf([10, 90, 70, 70][seed]!, seed, settings),
  }));
  const trials = [historyOf(40, 0, { learningRate: 1 }), historyOf(60, 0, settings)];
  const [, , pair] = (await run([recordOf('pair', [], { runs, trials })], { bestOf: 2 })).systems;
  expect(pair).toMatchObject({
    macroF1: { mean: 50, sd: Math.sqrt(5000), n: 2 },
    allRunsMacroF1: { mean: 75, sd: 50, n: 4 },
    validationScore: { mean: 80 },
    confusion: {
      items: [
        [10, 10],
        [10, 10],
      ],
      percent: [
        [50, 50],
        [50, 50],
      ],
    },
    settings: { ...settings, maxTokens: 512 },
    trials: [
      { validationScore: 40, chosen: false },
      { validationScore: 60, chosen: true },
    ],
    truncation: {
      train: { percent: 4, meanClaimsDropped: 2.5, meanClaimsBefore: 12.5 },
      test: { percent: 0, meanClaimsDropped: null, meanClaimsBefore: null },
    },
  });
  expect(pair!.runs.map(({ reported }) => reported)).toEqual([false, true, true, false]);
  expect(pair!.runs[1]).toMatchObject({
    seed: 1,
    macroF1: 0,
    bestEpoch: 1,
    epochs: [{ validationScore: 90 }],
  });
});

test('predictions made elsewhere get a row and an interval', async () => {
  const runs = [{ predicted: SET.truth, history: null }];
  const external = recordOf('llm', [], { model: 'external', input: null, encoder: null, runs });
  const { systems, significance } = await run([experiment[0]!, external]);
  expect(systems[3]).toMatchObject({ role: 'external', macroF1: { mean: 100 }, validationScore: null });
  expect(significance.againstBaseline).toMatchObject([
    { system: 'llm', outcome: 'too-few-runs', bootstrap: { result: 'better' } },
  ]);
});

test('a dummy is tested only when it is the baseline', async () => {
  const pairs = async (baseline: string | null) =>
    (await run(experiment, { baseline })).significance.againstBaseline.map((row) => [
      row.system,
      row.against,
    ]);
  expect(await pairs(null)).toEqual([['tc+u', 'pair']]);
  expect(await pairs('random')).toEqual([
    ['pair', 'random'],
    ['tc+u', 'random'],
  ]);
});

test('points below the whole training split form curves, and are neither rows nor the headline', async () => {
  const point = (trainShare: number, predicted: Int32Array) =>
    recordOf(`pair@${trainShare}`, [predicted], { trainShare, curve: 'pair', validation: 99 });
  const results = await run([recordOf('pair', [SET.truth]), point(0.4, SET.truth), point(0.05, WRONG)]);
  expect(results.systems.map(({ name }) => name)).toEqual(['majority', 'random', 'pair']);
  expect(results.verdict.headline).toBe('pair');
  expect(results.learningCurves).toMatchObject([
    {
      name: 'pair',
      points: [
        { trainShare: 0.05, trainItems: 5, macroF1: { mean: 0 } },
        { trainShare: 0.4, trainItems: 40, macroF1: { mean: 100 } },
        { trainShare: 1, trainItems: 100, macroF1: { mean: 100 } },
      ],
    },
  ]);
});

test('the order of items and predictions changes no byte', async () => {
  const set = testSetOf(dialogues(10, 4).reverse(), SET.targets.toReversed(), [...SET.truth].reverse());
  const reversed = experiment.map((record) => ({
    ...record,
    runs: record.runs.map(({ history, predicted }) => ({ history, predicted: predicted.toReversed() })),
  }));
  expect((await run(reversed, { set })).text).toBe((await run(experiment)).text);
});

test('message text can be left out, and the examples stay', async () => {
  const [full, bare] = [await run(experiment), await run(experiment, { includeText: false })];
  expect(full.text).toContain('claim 0 of');
  expect(bare.text).not.toContain('claim 0 of');
  expect(bare.examples.systems).toEqual({ withContext: 'tc+u', withoutContext: 'pair' });
  expect(bare.examples.examples.map(({ id }) => id)).toEqual(full.examples.examples.map(({ id }) => id));
});

test.each<[string, Options['edit']]>([
  ['lack 2 of the 40 test items, such as "t0/1"', (rows) => rows.slice(2)],
  ['name the item "t0/1" twice', (rows) => [...rows, rows[0]!]],
  ['name "x", which is not a test item', (rows) => [...rows, { ...rows[0]!, id: 'x' }]],
  ['give the item "t0/1" the unknown label "Pro"', (rows) => rows.map((row) => ({ ...row, label: 'Pro' }))],
])('predictions that %s are refused', async (message, edit) => {
  await expect(run([recordOf('pair', [SET.truth])], { edit })).rejects.toThrow(message);
});

test("a system may not take a dummy's name", async () => {
  await expect(run([recordOf('random', [SET.truth])])).rejects.toThrow('already have a row named random');
});
