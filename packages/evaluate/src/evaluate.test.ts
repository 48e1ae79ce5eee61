import { expect, test } from 'vitest';
import { type Data, evaluated, writeInputs } from './evaluate.fixture.ts';
import { dialogues, historyOf, noisyRuns, recordOf, testSetOf } from './experiment.fixture.ts';
import type { SystemRecord } from './experiment.ts';
import type { EvaluateSettings } from './task-types.ts';

const SET = testSetOf(dialogues(10, 4));
const WRONG = SET.truth.map((label) => 1 - label);

type Options = Partial<EvaluateSettings & Data>;

async function run(
  records: SystemRecord[],
  { set = SET, train = [30, 70], edit, ...settings }: Options = {},
) {
  return evaluated(records, await writeInputs(records, { set, train, edit }), settings);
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
    allRunsScore: { mean: 75, sd: 50, n: 4 },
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
    score: 0,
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
        { trainShare: 0.05, trainItems: 5, score: { mean: 0 } },
        { trainShare: 0.4, trainItems: 40, score: { mean: 100 } },
        { trainShare: 1, trainItems: 100, score: { mean: 100 } },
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
