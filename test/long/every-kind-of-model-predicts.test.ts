import { readFileSync, rmSync } from 'node:fs';
import { MODEL_FOLDER, PREDICTIONS } from '@threadwise/contracts';
import { readJson, readParquet, writeParquet } from '@threadwise/tables';
import { beforeAll, describe, expect, test } from 'vitest';
import { exportModel, type FileOptions, loadModel, type Prediction } from '@threadwise/cli';
import { electionLayout, taggedTable, taggedTexts } from '../support/label-sets.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const TEXTS = taggedTexts(200);
const TAGS = ['tag 0', 'tag 1', 'tag 2'];
const VECTORS = { kind: 'vectors', version: 1, columns: { id: 'text', vector: 'numbers' } };
const QUICK = { maxEpochs: 4, batchSize: 8, learningRate: 3e-3, pooling: 'mean' };
let workspace: Workspace;

/** Exports a system, and labels a file with the folder. */
async function throughFolder(name: string, choice: object, path: string, options: FileOptions = {}) {
  const { folder } = await exportModel(name, newFolder(), { workspace: workspace.root, ...choice });
  const model = await loadModel(folder, { device: 'cpu', threads: 1 });
  const classified = await model.classifyFile(workspace.path(path), options);
  const predictions = new Map<string, Prediction>();
  for await (const prediction of classified.predictions) predictions.set(prediction.id, prediction);
  await model.release();
  return { folder, model, predictions, skipped: classified.skipped };
}

async function expectScoredLabels(predictions: Map<string, Prediction>, run: string) {
  const file = workspace.path('artifacts', run, 'predictions.parquet');
  const scored = await readParquet(file, PREDICTIONS);
  expect(new Set(scored.map(({ label }) => label)).size).toBeGreaterThan(1);
  expect(scored.map(({ id }) => predictions.get(id)?.label)).toEqual(scored.map(({ label }) => label));
}

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
});

describe('label sets', () => {
  const writeVectors = (file: string, texts: typeof TEXTS, width = 3) =>
    writeParquet<object>(
      workspace.path(file),
      VECTORS,
      texts.map(({ id, tags }) => ({
        id,
        vector: Array.from({ length: width }, (_, i) => Number(tags.includes(i))),
      })),
    );

  beforeAll(async () => {
    workspace.write('data/tagged.csv', taggedTable(TEXTS));
    await writeVectors('data/vectors.parquet', TEXTS);
    workspace.writePipeline('tagged', {
      data: { path: 'data/tagged.csv', synthetic: true, split: { method: 'stratified' } },
      inputs: [],
      ngram: true,
      seeds: 2,
      train: undefined,
      crossValidation: { folds: 2 },
      systems: [
        { name: 'lr', model: 'logistic', grid: { c: [1], penalty: ['l2'] } },
        { name: 'ft', model: 'fasttext', head: 'powerset', grid: { dimension: [16], wordNgrams: [1] } },
        { name: 'mtl', model: 'mtl' },
        { name: 'own', model: 'mtl', vectors: { path: 'data/vectors.parquet' } },
        { name: 'tuned', input: 'single', train: { ...QUICK, thresholds: 'per-label' } },
      ],
    });
    await workspace.run('tagged', '--until', 'evaluate');
    rmSync(workspace.path('data/tagged.csv'));
    workspace.write('data/new.csv', `id,text\n${TEXTS.map(({ id, text }) => `${id},${text}\n`).join('')}`);
  });

  test.each([
    ['mtl', ', mean validation JSS'],
    ['tuned', ', validation JSS'],
  ])('the score given for an ensemble of %s is its own, or else is called a mean', async (system, words) => {
    const choice = ['--system', system, '--ensemble'];
    const { stderr } = await workspace.threadwise('predict', 'tagged', 'data/new.csv', ...choice);
    expect(stderr).toMatch(new RegExp(`seeds 100 \\+ 200${words}`));
  });

  test.each(['ngram', 'lr/run', 'ft/seed-100', 'mtl/seed-100', 'own/seed-100', 'tuned/seed-100'])(
    '%s gives the labels that were scored',
    async (run) => {
      const [system] = run.split('/');
      const vectors = system === 'own' ? workspace.path('data/vectors.parquet') : undefined;
      const { folder, model, predictions } = await throughFolder('tagged', { system }, 'data/new.csv', {
        vectors,
      });
      await expectScoredLabels(predictions, `tagged/train/${run}`);
      expect([model.task, model.labels]).toEqual(['multilabel', TAGS]);

      const { thresholds } = await readJson(`${folder}/threadwise.json`, MODEL_FOLDER);
      expect(thresholds === null).toBe(system === 'ft');
      for (const { labels, probabilities } of thresholds ? predictions.values() : []) {
        expect(TAGS.filter((tag, i) => probabilities[tag]! > thresholds![i]!)).toEqual(labels);
      }
    },
  );

  test('a net on vectors made elsewhere asks for them, and lists the messages that have none', async () => {
    const own = (options: FileOptions) => throughFolder('tagged', { system: 'own' }, 'data/new.csv', options);
    await expect(own({})).rejects.toThrow('trained on vectors made elsewhere');
    const vectors = workspace.path('data/others.parquet');
    await writeVectors('data/others.parquet', TEXTS.slice(1));
    expect((await own({ vectors })).skipped).toEqual([{ id: '0', reason: 'It has no vector.' }]);
    await writeVectors('data/others.parquet', TEXTS, 4);
    await expect(own({ vectors })).rejects.toThrow(
      'have 4 numbers, and the model was trained on vectors of 3',
    );
  });
});

test("a subset's model gives a class for each of its targets", async () => {
  workspace.write('data/all_data_tweet_text.csv', electionLayout(60));
  workspace.writePipeline('election', {
    data: { path: 'data/all_data_tweet_text.csv', format: 'etc', synthetic: true },
    subsets: ['DT_HC', 'HC_BS'],
    inputs: [],
    ngram: true,
  });
  await workspace.run('election', '--until', 'evaluate');
  await expect(loadModel('election', { workspace: workspace.root })).rejects.toThrow(
    '--subset: DT_HC, HC_BS.',
  );

  const { code } = await workspace.threadwise(
    'predict',
    'election',
    '--subset',
    'HC_BS',
    '--out',
    'labels.jsonl',
  );
  expect(code).toBe(0);
  const lines = readFileSync(workspace.path('labels.jsonl'), 'utf8').trim().split('\n');
  const predictions = lines.map((line) => JSON.parse(line) as Prediction);
  await expectScoredLabels(new Map(predictions.map((row) => [row.id, row])), 'election/train/hc-bs/ngram');
  const exported = await throughFolder('election', { subset: 'HC_BS' }, 'data/all_data_tweet_text.csv');
  expect([...exported.predictions.values()]).toEqual(predictions);
  expect(predictions[0]!.labels).toHaveLength(2);
  expect(Object.keys(predictions[0]!.probabilities)).toContain('Bernie Sanders:FAVOR');
});

test('the only subset that counts towards the mean need not be named', async () => {
  workspace.write('data/all_data_tweet_text.csv', electionLayout(60));
  workspace.writePipeline('one-race', {
    data: { path: 'data/all_data_tweet_text.csv', format: 'etc', synthetic: true },
    subsets: [{ name: 'DT_HC', inMean: false }, 'HC_BS'],
    inputs: [],
    ngram: true,
  });
  await workspace.run('one-race', '--until', 'evaluate');
  const { stdout, stderr } = await workspace.threadwise('predict', 'one-race');
  expect(stderr).toContain('subset HC_BS');
  expect(stdout).toContain('Bernie Sanders:FAVOR');
});
