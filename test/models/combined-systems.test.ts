import { cpSync, rmSync } from 'node:fs';
import { ITEMS, PREDICTIONS, type Results, SINGLE_LABEL, TEST_SIGHTINGS } from '@threadwise/contracts';
import { taskScore } from '@threadwise/labels';
import { writeDebatesCsv } from '@threadwise/synthetic';
import { readParquet } from '@threadwise/tables';
import { beforeAll, describe, expect, test } from 'vitest';
import { exportModel, loadModel, type LoadOptions } from '../../packages/cli/src/find-model.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const SYSTEMS = [
  { name: 'text', combine: ['pair', 'ngram'] },
  { name: 'combined', combine: ['pair', 'structure', 'ngram'] },
  { name: 'all seeds', combine: ['pair', 'structure'], ensemble: true },
  { name: 'shuffled', model: 'structure', control: 'shuffled-authors' },
  { name: 'combined shuffled', combine: ['pair', 'shuffled', 'ngram'] },
];
const PIPELINE = {
  data: { path: 'data/debates.csv', synthetic: true },
  ngram: undefined,
  structure: undefined,
  seeds: 3,
  systems: SYSTEMS,
};
let workspace: Workspace;
let results: Results;
const row = (name: string) => results.systems.find((system) => system.name === name)!;

async function labelsOf(model: string, options: LoadOptions = {}) {
  const loaded = await loadModel(model, { workspace: workspace.root, device: 'cpu', ...options });
  const labelled = new Map<string, { label: string; probabilities: Record<string, number> }>();
  for await (const one of (await loaded.classifyFile(workspace.path('data/debates.csv'))).predictions)
    labelled.set(one.id, one);
  await loaded.release();
  return labelled;
}

const scored = (place: string) =>
  readParquet(workspace.path(`artifacts/small/train/${place}/predictions.parquet`), PREDICTIONS);

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder, threads: 120 });
  workspace.writePipeline('small', PIPELINE);
  await workspace.run('small');
  results = await workspace.results('small');
});

test('the structure that was planted is found, and goes when the authors are shuffled', () => {
  expect(row('combined').score.mean).toBeGreaterThan(row('text').score.mean + 5);
  expect(row('combined shuffled').score.mean).toBeLessThan(row('combined').score.mean - 5);
  expect(row('combined shuffled').role).toBe('control');
  expect(results.verdict.context?.outcome).toBe('better');
  expect(results.verdict.controls.map(({ againstIntact }) => againstIntact?.against)).toEqual([
    'structure',
    'combined',
  ]);
  expect(row('structure').effects!.features[0]!.feature).toBe('wroteParent');
  expect(workspace.read('artifacts/small/report/index.html')).toMatch(
    /Knowing whether the author also wrote the parent adds [^<]*% of the training messages are/,
  );
});

test('has a run a seed, or one of all seeds', () => {
  expect(row('combined').runs.map(({ seed }) => seed)).toEqual([100, 200, 300]);
  expect(row('all seeds').runs.map(({ seed }) => seed)).toEqual([null]);
  expect(row('combined').members!.map(({ name }) => name)).toEqual(['pair', 'structure', 'ngram']);
});

describe.each([
  ['combined/seed-200', { system: 'combined', seed: 200 }],
  ['all-seeds', { system: 'all seeds' }],
  ['structure', { system: 'structure' }],
])('%s', (place, choice) => {
  test('predicts and exports what was scored', async () => {
    const folder = workspace.path('models', place);
    await exportModel('small', folder, { workspace: workspace.root, ...choice });
    const [stored, exported] = [await labelsOf('small', choice), await labelsOf(folder)];
    expect(exported).toEqual(stored);
    for (const { id, label, probabilities } of await scored(place)) {
      expect(exported.get(id)!.label).toBe(label);
      expect(exported.get(id)!.probabilities.counter).toBeCloseTo(probabilities[0]!, 4);
    }
  });
});

test.each(['pair', 'combined'])('an exported ensemble of %s has the score of the results', async (system) => {
  const folder = workspace.path('models', `ensemble-${system}`);
  const { seed, files } = await exportModel('small', folder, {
    workspace: workspace.root,
    system,
    ensemble: true,
  });
  expect(seed).toBeNull();
  expect(files).toContain(`${system === 'pair' ? '' : 'member-1/'}seed-300/model.onnx`);
  const labelled = await labelsOf(folder);
  const items = await readParquet(workspace.path('artifacts/small/ingest/items.test.parquet'), ITEMS);
  const seen = await readParquet(workspace.path('artifacts/small/ingest/seen.test.parquet'), TEST_SIGHTINGS);
  const unseen = items.filter(({ id }) => seen.find((one) => one.id === id)!.seen === null);
  expect(
    taskScore(
      SINGLE_LABEL,
      unseen.map(({ label }) => label),
      unseen.map(({ id }) => labelled.get(id)!.label),
    ),
  ).toBeCloseTo(row(system).ensemble!.score, 8);
});

test("a folder with another run's member is refused", async () => {
  const [folder, other] = [workspace.path('models/mixed'), workspace.path('models/other')];
  await exportModel('small', folder, { workspace: workspace.root, system: 'combined', seed: 100 });
  await exportModel('small', other, { workspace: workspace.root, system: 'pair', seed: 200 });
  rmSync(`${folder}/member-1`, { recursive: true });
  cpSync(other, `${folder}/member-1`, { recursive: true });
  await expect(loadModel(folder)).rejects.toThrow('does not match its digest');
});

test('the card says what new data needs, and render points to the members', async () => {
  await exportModel('small', workspace.path('models/described'), {
    workspace: workspace.root,
    system: 'combined',
  });
  expect(workspace.read('models/described/README.md')).toMatch(/\| Needs \| .*authors, times \|/);
  const { code, stderr } = await workspace.threadwise(
    'render',
    'data/debates.csv',
    '--encoder',
    'models/described',
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining('member-1 is pair')]);
});

test('messages without authors are refused, since a member reads them', async () => {
  const model = await loadModel('small', { workspace: workspace.root, system: 'combined', device: 'cpu' });
  const messages = [
    { id: 'a', text: 'Ban cars.' },
    { id: 'b', parent_id: 'a', text: 'No.' },
  ];
  await expect(model.classify(messages)).rejects.toThrow(
    'has no authors and no times, which the system combined reads',
  );
  await model.release();
});

test('new test labels and renamed authors fit nothing again', async () => {
  const test = new Set((await scored('structure')).map(({ id }) => id));
  const names = new Map<string, string>();
  const renamed = (name: string) => names.get(name) ?? names.set(name, `zq${1e6 - names.size}`).get(name)!;
  const claims = workspace.debates.flat();
  const debates = workspace.debates.map((debate) =>
    debate.map((claim) => ({
      ...claim,
      author: renamed(claim.author),
      label: test.has(claim.id) && claim.depth === 2 ? ('support' as const) : claim.label,
    })),
  );
  expect(debates.flat().filter(({ label }, i) => label !== claims[i]!.label).length).toBeGreaterThan(0);
  await writeDebatesCsv(workspace.path('data/debates.csv'), debates);
  expect((await workspace.run('small')).filter((id) => /^(train|combine|predict)/.test(id))).toEqual([]);
});

test('cross-validated systems combine, on a learning curve too', async () => {
  workspace.writePipeline('folds', {
    inputs: [],
    train: undefined,
    ngram: undefined,
    structure: undefined,
    protocol: 'cross-validation',
    curve: { shares: [0.5] },
    systems: [{ name: 'both', combine: ['ngram', 'structure'] }],
  });
  await workspace.run('folds');
  const { systems, learningCurves } = await workspace.results('folds');
  const [ngram, both] = ['ngram', 'both'].map((name) => systems.find((system) => system.name === name)!);
  expect(both!.folds).toBe(5);
  expect(both!.validationScore!.mean).toBeGreaterThan(ngram!.validationScore!.mean + 5);
  expect(
    learningCurves.find(({ name }) => name === 'both')!.points.map(({ trainShare }) => trainShare),
  ).toEqual([0.5, 1]);
});
