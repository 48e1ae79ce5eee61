import { expect, test } from 'vitest';
import { type Data, evaluated, writeInputs } from './evaluate.fixture.ts';
import { historyOf } from './experiment.fixture.ts';
import type { SystemRecord, TestSet } from './experiment.ts';
import { json, system, textsOf } from './label-sets.fixture.ts';

const close = (value: number) => expect.closeTo(value, 9) as number;

/** `train` lists the training items. */
async function run(set: TestSet, train: string[][], records: SystemRecord[], data: Partial<Data> = {}) {
  const counts = set.index.labels.map((label) => json(train).filter((one) => one === label).length);
  return evaluated(records, await writeInputs(records, { set, train: counts, ...data }));
}

const TRUTH = [['a'], ['a'], ['a', 'b'], ['b'], [], ['b', 'once']];
const TRAIN = [['a'], ['a'], ['b'], []];
const GUESSES = [['a'], [], ['a'], ['a', 'b'], [], ['a', 'b', 'once']];
const GUESSES_JSS = (100 * (1 + 0 + 1 / 2 + 1 / 2 + 1 + 2 / 3)) / 6;

test('empty sets, a label seen once and combinations never seen are scored, and named', async () => {
  const set = textsOf(TRUTH);
  const results = await run(set, TRAIN, [system('guess', set, [GUESSES])]);
  expect(results).toMatchObject({
    task: 'multilabel',
    metric: 'jss',
    classes: ['a', 'b', 'once'],
    slices: [],
    data: { hasReplies: false, unseenClasses: ['once'], unseenCombinationItems: 2 },
  });
  expect(results.data.splits.test.labels.map(({ items }) => items)).toEqual([3, 3, 1]);
  const [majority, random, guess] = results.systems;
  expect(majority!.jss).toEqual({ mean: close(250 / 6), sd: 0, n: 1 });
  expect(random!.classF1[2]!.mean).toBe(0);
  expect(guess).toMatchObject({
    score: { mean: close(GUESSES_JSS) },
    jss: { mean: close(GUESSES_JSS) },
    targetF1: null,
    exactMatch: { mean: close(100 / 3) },
    classF1: [{ mean: close(400 / 7) }, { mean: 80 }, { mean: 100 }],
  });
});

test('what only the validation split holds is seen by cross-validated systems alone', async () => {
  const set = textsOf(TRUTH);
  const validation = set.index.labels.map(() => 1);
  const facts = async (folds?: number) =>
    (await run(set, TRAIN, [system('exact', set, [TRUTH], { folds })], { validation })).data;
  expect(await facts(5)).toMatchObject({ unseenClasses: [], unseenCombinationItems: 0 });
  expect(await facts()).toMatchObject({ unseenClasses: ['once'], unseenCombinationItems: 2 });
});

test('co-occurrence is counted in the truth and in the predictions, and confusion between them', async () => {
  const set = textsOf(TRUTH);
  const { data, systems } = await run(set, TRAIN, [system('guess', set, [GUESSES])]);
  expect(data.cooccurrence!.items.join(' ')).toBe('3,1,0 1,3,1 0,1,1');
  expect(systems[2]!.cooccurrence!.items.join(' ')).toBe('4,2,1 2,2,1 1,1,1');
  expect(systems[2]!.cooccurrence!.percent[0]).toEqual([100, 50, 25]);
  expect(systems[2]!.confusion.items.join(' ')).toBe('2,0,0 2,2,0 1,0,1');
});

test('right labels that go together are not confused, and equal predictions are told from equal scores', async () => {
  const set = textsOf(TRUTH);
  const runs = { x: TRUTH, y: TRUTH, first: TRUTH.with(0, []), second: TRUTH.with(1, []) };
  const records = Object.entries(runs).map(([name, labels]) => system(name, set, [labels]));
  const { systems, significance } = await run(set, TRAIN, records);
  expect(systems[2]!.confusion.items.join(' ')).toBe('3,0,0 0,3,0 0,0,1');
  expect(significance.allPairs.filter(({ difference }) => difference === 0)).toMatchObject([
    { system: 'y', against: 'x', samePredictions: true },
    { system: 'second', against: 'first', samePredictions: false },
  ]);
});

test('data and predictions of nothing but empty sets score 100', async () => {
  const empty = TRUTH.map((): string[] => []);
  const set = textsOf(empty);
  const records = ['x', 'y'].map((name) => system(name, set, [empty, empty, empty]));
  const { systems, verdict } = await run(set, empty, records);
  expect(systems.map(({ score }) => score.mean)).toEqual([100, 100, 100, 100]);
  expect(verdict.lead).toMatchObject({ outcome: 'unclear', bootstrap: { low: 0, high: 0 } });
});

test('a predicted set with a label that the data lacks is refused', async () => {
  const set = textsOf(TRUTH);
  const edit: Data['edit'] = (rows) => rows.map((row) => ({ ...row, label: '["a","z"]' }));
  await expect(run(set, TRAIN, [system('guess', set, [GUESSES])], { edit })).rejects.toThrow(
    /unknown label .*z.* from among "a", "b", "once"/,
  );
});

test('systems are ranked by cross-validation, and compared on JSS and not on macro-F1', async () => {
  // `common` gets 36 of 40 items right and misses four labels; `rare` gets only those.
  const truth = Array.from({ length: 40 }, (_, item) => [item < 4 ? `rare ${item}` : 'a']);
  const set = textsOf(truth);
  const trials = [historyOf(40, 0, { c: 1 }), historyOf(60, 0, { c: 10 })];
  const { verdict, systems } = await run(set, truth, [
    system('rare', set, [truth.map((labels, item) => (item < 4 ? labels : []))], { model: 'logistic' }),
    system('common', set, [truth.map(() => ['a'])], {
      model: 'logistic',
      validation: 60,
      settings: { c: 10 },
      trials,
    }),
  ]);
  expect(systems[2]!.macroF1.mean).toBeGreaterThan(systems[3]!.macroF1.mean);
  expect(systems[3]).toMatchObject({ folds: 5, trials: [{ chosen: false }, { chosen: true }] });
  expect(verdict).toMatchObject({ headline: 'common', context: null });
  expect(verdict.lead).toMatchObject({ against: 'rare', difference: 80, outcome: 'better', aso: null });
  // The difference is 100 (2p - 1) for a share p of 0.9 in 40 draws, whose standard error is 9.5.
  expect(verdict.lead!.bootstrap!.low).toBeGreaterThanOrEqual(55);
  expect(verdict.lead!.bootstrap!.low).toBeLessThanOrEqual(65);
});

test('two targets are scored without NONE, and their classes are kept apart', async () => {
  const pairs = (text: string) => text.split(' ').map((pair) => pair.split('/'));
  const truth = pairs('FAVOR/AGAINST AGAINST/FAVOR NONE/NONE FAVOR/NONE');
  const set = textsOf(truth, { task: 'multi-target', targets: ['Trump', 'Cruz'] });
  const guesses = pairs('FAVOR/AGAINST AGAINST/AGAINST FAVOR/NONE FAVOR/NONE');
  const results = await run(set, truth, [system('guess', set, [guesses])]);
  expect(results.metric).toBe('targetF1');
  expect(results.classes.slice(2, 4)).toEqual(['Trump: NONE', 'Cruz: AGAINST']);
  expect(results.targets[1]).toEqual({ name: 'Cruz', classes: [3, 4, 5] });
  expect(results.systems[2]).toMatchObject({
    targetF1: { mean: close(((80 + 100) / 2 + (0 + 200 / 3) / 2) / 2) },
    exactMatch: { mean: 50 },
    jss: null,
  });
});

test("resampled scores are put in order, and compared by Welch's test", async () => {
  const set = textsOf(TRUTH);
  const scores = { low: [1, 2, 3], high: [4, 6, 8], once: [5], never: [] };
  const records = Object.entries(scores).map(([name, resamples]) =>
    system(name, set, [GUESSES], { resamples }),
  );
  const { resamples } = await run(set, TRAIN, records);
  expect(resamples.systems).toMatchObject([
    { name: 'low', scores: [1, 2, 3] },
    { name: 'high', score: { mean: 6, sd: 2, n: 3 } },
    { name: 'once' },
  ]);
  expect(resamples.pairs).toMatchObject([
    { system: 'high', against: 'low', difference: 4, t: close(4 / Math.sqrt(5 / 3)), df: close(50 / 17) },
  ]);
});

test('draws of one share make a point of the bootstrapped curve', async () => {
  const set = textsOf(TRUTH);
  const draws = [
    { trainShare: 1, trainItems: 4, labels: json(GUESSES) },
    { trainShare: 0.5, trainItems: 1, labels: json(TRUTH) },
    { trainShare: 0.5, trainItems: 3, labels: json(TRUTH.map(() => ['a', 'once'])) },
  ];
  const { learningCurves } = await run(set, TRAIN, [system('guess', set, [GUESSES])], { draws });
  expect(learningCurves).toMatchObject([
    {
      name: 'guess',
      sampling: 'drawn',
      points: [
        { trainShare: 0.5, trainItems: 2, score: { mean: close((100 + 500 / 18) / 2), n: 2 } },
        { trainShare: 1, trainItems: 4, score: { mean: close(GUESSES_JSS), n: 1 } },
      ],
    },
  ]);
});

test('one cross-validation is one score, however many seeds were refitted', async () => {
  const set = textsOf(TRUTH);
  const { systems } = await run(set, TRAIN, [
    system('seeded', set, [TRUTH, TRUTH, TRUTH], { validation: 60 }),
  ]);
  expect(systems.at(-1)).toMatchObject({ score: { n: 3 }, validationScore: { mean: 60, n: 1 } });
});

test('bestOf leaves out no refit of a cross-validated system, since validation cannot rank them', async () => {
  const set = textsOf(TRUTH);
  const records = [system('refit', set, [TRUTH, GUESSES], { folds: 5 })];
  const { systems } = await evaluated(
    records,
    await writeInputs(records, { set, train: set.index.labels.map(() => 1) }),
    { bestOf: 1 },
  );
  expect(systems[2]!.score).toMatchObject({ mean: close((100 + GUESSES_JSS) / 2), n: 2 });
});
