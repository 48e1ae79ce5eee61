import { join } from 'node:path';
import { ITEMS } from '@threadwise/contracts';
import { writeDebatesSdk } from '@threadwise/synthetic';
import { readParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/checkout.ts';
import { createWorkspace } from '../support/workspace.ts';

test("sdk-full's protocol, in small: a grid, the choice on validation, seeds and the best of them", async () => {
  const workspace = await createWorkspace({ threads: 150 });
  await writeDebatesSdk(workspace.path('data/sdk'), workspace.debates);
  const small = {
    extends: join(CHECKOUT, 'pipelines/sdk-full.yaml'),
    data: { synthetic: true },
    inputs: ['tc+u+t'],
    // Enough steps for the second rate to learn something. The first is too small to.
    train: { maxEpochs: 3, batchSize: 8 },
    search: { grid: { learningRate: [1e-6, 3e-3], dropout: [0.25] } },
    seeds: 3,
    bestOf: 2,
  };
  workspace.writePipeline('small', small);
  await workspace.run('small');

  const system = (await workspace.results('small')).systems.find(({ name }) => name === 'tc+u+t')!;
  expect(system.trials).toMatchObject([
    { settings: { learningRate: 1e-6 }, chosen: false },
    { settings: { learningRate: 3e-3 }, chosen: true },
  ]);
  const [first, second] = system.trials;
  expect(second!.validationScore).toBeGreaterThan(first!.validationScore);
  expect(system.settings).toMatchObject(second!.settings);
  expect(system.settings.output).toBe('double-softmax');
  expect(system.runs.map(({ seed }) => seed)).toEqual([100, 200, 300]);
  expect(system.macroF1.n).toBe(2);
  const table = workspace
    .read('artifacts/small/report/tables/results.csv')
    .replaceAll('"', '')
    .split(/\r?\n/);
  const cells = (start: RegExp) => table.find((line) => start.test(line))!.split(',');
  expect(cells(/^tc\+u\+t,/)[cells(/System,/).indexOf('Published')]).toBe('83.9');

  // The runs are keyed on the chosen settings, however these were arrived at.
  const train = { ...small.train, learningRate: 3e-3 };
  workspace.writePipeline('fixed', { ...small, search: null, train });
  expect(await workspace.run('fixed', '--until', 'train')).toEqual([]);
}, 300_000);

test('halving, a curve, the n-gram row and predictions made elsewhere meet in one report', async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('small');
  await workspace.run('small', '--until', 'ingest');
  const items = await readParquet(workspace.path('artifacts/small/ingest/items.test.parquet'), ITEMS);
  workspace.write('oracle.csv', ['id,label', ...items.map(({ id, label }) => `${id},${label}`)].join('\n'));
  workspace.writePipeline('small', {
    ngram: true,
    systems: [{ name: 'oracle', predictions: 'oracle.csv' }],
    train: { maxEpochs: 2 },
    search: { grid: { learningRate: [1e-6, 1e-3, 3e-3] }, halving: {} },
    curve: { shares: [0.5] },
  });
  await workspace.run('small');

  const { systems, learningCurves } = await workspace.results('small');
  expect(systems.map(({ name }) => name)).toEqual(['majority', 'random', 'ngram', 'pair', 'oracle']);
  expect(systems.at(-1)!.macroF1.mean).toBe(100);
  const { trials } = systems.find(({ name }) => name === 'pair')!;
  expect(trials.map(({ epochs }) => epochs)).toEqual([1, 1, 1, 2, 2]);
  const survivors = trials
    .slice(0, 3)
    .sort((a, b) => b.validationScore - a.validationScore)
    .slice(0, 2);
  expect(trials.slice(3).map(({ settings }) => settings)).toEqual(survivors.map(({ settings }) => settings));
  const points = [{ trainShare: 0.5 }, { trainShare: 1 }];
  expect(learningCurves).toMatchObject([
    { name: 'ngram', points },
    { name: 'pair', points },
  ]);
  expect(workspace.storedKinds().filter((kind) => kind === 'trial')).toHaveLength(10);
}, 300_000);
