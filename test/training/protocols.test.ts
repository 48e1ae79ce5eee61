import { EXAMPLES, FOLDS, HELD_OUT, type HeldOutItem, PREDICTIONS } from '@threadwise/contracts';
import type { Plan, Pushed } from '@threadwise/runner';
import { readIds, readParquet, readTokens } from '@threadwise/tables';
import { beforeAll, describe, expect, test } from 'vitest';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const CROSS_VALIDATED = {
  protocol: 'cross-validation',
  crossValidation: { folds: 3 },
  ngram: true,
  train: { maxEpochs: 2, batchSize: 8 },
  search: { grid: { learningRate: [1e-7, 3e-3] } },
};
let workspace: Workspace;

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
});

async function expectServedAsScored(pipeline: string, system: string, folder: string) {
  const scored = await readParquet(
    workspace.path('artifacts', pipeline, 'train', folder, 'predictions.parquet'),
    PREDICTIONS,
  );
  const { stdout } = await workspace.threadwise('predict', pipeline, '--system', system, '--json');
  const served = new Map(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as { id: string; label: string })
      .map(({ id, label }) => [id, label]),
  );
  expect(scored.length).toBeGreaterThan(10);
  expect(scored.map(({ id }) => served.get(id))).toEqual(scored.map(({ label }) => label));
}

describe('a cross-validated encoder', () => {
  const folds = (point: number) => [1, 2, 3].map((fold) => `fold/pair/point-${point}/fold-${fold}`);
  const artifact = (path: string) => workspace.path('artifacts/folded', path);

  test('has a task for each fold of each point, and chooses on them all', async () => {
    workspace.writePipeline('folded', CROSS_VALIDATED);
    const ran = await workspace.run('folded');
    expect(ran).toEqual(
      expect.arrayContaining([...folds(1), ...folds(2), 'refit/pair/seed-100', 'cross-validate/ngram']),
    );
    const pair = (await workspace.results('folded')).systems.find(({ name }) => name === 'pair')!;
    expect(pair).toMatchObject({
      folds: 3,
      settings: { learningRate: 3e-3 },
      trials: [{ chosen: false }, { chosen: true }],
    });
    expect(pair.truncation!.validation.items).toBeGreaterThan(0);
  });

  test('keeps a prediction for every development item, from a fold of whole threads', async () => {
    const ids = await readIds(artifact('featurise/_pool/ids.development.parquet'));
    const dealt = await readParquet(artifact('featurise/_pool/folds.parquet'), FOLDS);
    const threadOf = new Map(
      workspace.debates.flatMap((claims, thread) => claims.map(({ id }) => [id, thread])),
    );
    const foldsOfThreads = new Set(ids.map((id, row) => `${threadOf.get(id)!} ${dealt[row]!.fold}`));
    expect(foldsOfThreads.size).toBe(new Set(ids.map((id) => threadOf.get(id))).size);

    const kept = (await readParquet(
      artifact('train/pair/seed-100/held-out.parquet'),
      HELD_OUT,
    )) as (HeldOutItem & { id: string })[];
    expect(kept.map(({ id, truth }) => [id, truth])).toEqual(
      ids.flatMap((id, row) => (dealt[row]!.seen ? [] : [[id, dealt[row]!.label]])),
    );
    // The tokens were gathered by id, and are in the order of the labels.
    const { label } = await readTokens(artifact('featurise/pair/pooled/development.arrow'), EXAMPLES);
    expect(label).toEqual(dealt.map((item) => item.label));
  });

  test('is served as it was scored', () => expectServedAsScored('folded', 'pair', 'pair/seed-100'));

  test('fits only the new folds when its grid grows, and plan counts their tokens', async () => {
    workspace.writePipeline('folded', {
      ...CROSS_VALIDATED,
      search: { grid: { learningRate: [1e-7, 3e-3, 1e-8] } },
    });
    const { tasks } = JSON.parse((await workspace.threadwise('plan', 'folded', '--json')).stdout) as Plan;
    expect(tasks.filter(({ state, tokens }) => state === 'run' && tokens > 0).map(({ id }) => id)).toEqual(
      folds(3),
    );
    expect(await workspace.run('folded', '--until', 'train')).toEqual([...folds(3), 'join-folds/pair']);
  });

  test.each([
    [{ recipe: 'paper', train: {} }, 'Set train.maxEpochs'],
    [{ train: { maxEpochs: 2, patience: 5 } }, 'train.patience has no effect'],
    [{ resamples: { systems: ['pair'] } }, 'quick to fit'],
  ])('refuses %j', async (changes, message) => {
    workspace.writePipeline('wrong', { ...CROSS_VALIDATED, ...changes });
    const { code, stderr } = await workspace.threadwise('run', 'wrong');
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test('the kinds that are cross-validated by default can be held out, and are served as they were scored', async () => {
  const systems = [
    { name: 'lr', model: 'logistic' },
    { name: 'ft', model: 'fasttext', grid: { dimension: [8], epochs: [5] } },
    { name: 'mtl', model: 'mtl' },
  ];
  workspace.writePipeline('held', { inputs: [], protocol: 'holdout', systems });
  await workspace.run('held', '--until', 'evaluate');
  const rows = (await workspace.results('held')).systems.filter(({ role }) => role === 'candidate');
  expect(rows.map(({ name, folds }) => [name, folds])).toEqual(systems.map(({ name }) => [name, null]));
  await expectServedAsScored('held', 'lr', 'lr');
  await expectServedAsScored('held', 'ft', 'ft/seed-100');
  await expectServedAsScored('held', 'mtl', 'mtl/seed-100');
});

test('push names the trained models that it leaves behind', async () => {
  const leftBehind = async (...options: string[]) => {
    const { stdout, stderr } = await workspace.threadwise('push', 'held', newFolder(), '--json', ...options);
    const { leftBehind } = JSON.parse(stdout) as Pushed;
    expect(stderr.includes('Left behind: ')).toBe(leftBehind.length > 0);
    return leftBehind.map(({ id, reason }) => `${id} ${reason}`);
  };
  expect(await leftBehind()).toEqual([
    'train/lr private',
    'train/ft/seed-100 private',
    'train/mtl/seed-100 private',
  ]);
  expect(await leftBehind('--no-weights')).toEqual(await leftBehind());
  expect(await leftBehind('--text')).toEqual([]);
  workspace.write('pipelines/held.yaml', workspace.read('pipelines/held.yaml').replace('- 8', '- 9'));
  expect(await leftBehind('--text')).toEqual(['train/ft/seed-100 outdated']);
});
