import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { relative } from 'node:path';
import { loadPipeline } from '@threadwise/pipeline';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/checkout.ts';
import { createWorkspace } from '../support/workspace.ts';

/** Installing is left to test/package/. */
async function setUp() {
  const workspace = await createWorkspace({ threads: 20 });
  const init = (...args: string[]) => workspace.threadwise('init', ...args, '--no-install');
  const readJson = (file: string): unknown => JSON.parse(workspace.read(file));
  return { ...workspace, init, readJson };
}

test('init makes a workspace for the data, and says how long it will take', async () => {
  const { init, path, readJson } = await setUp();
  mkdirSync(path('my study/data'), { recursive: true });
  renameSync(path('data/debates.csv'), path('my study/data/Débats: 2024 (final).csv'));
  const { code, stdout, stderr } = await init(
    'my study',
    '--data',
    'my study/data/Débats: 2024 (final).csv',
    '--encoder',
    'encoder',
  );
  expect(stderr).toMatch(/The test split has only \d+ items/);
  expect(stdout).toMatch(/fine-tunes 9 models: .* about \d+ (s|min)/);
  expect(stdout).toContain('  npm install\n  npx nx run pipeline:Débats-2024-final\n');
  expect(code).toBe(0);
  expect(readJson('my study/package.json')).toMatchObject({
    dependencies: { threadwise: `file:${relative(path('my study'), CHECKOUT)}` },
  });

  renameSync(path('my study'), path('moved'));
  expect(loadPipeline(path('moved'), 'Débats-2024-final')).toMatchObject({
    data: { path: path('moved/data/Débats: 2024 (final).csv') },
    encoder: path('encoder'),
  });
});

test('data that cannot be read gets a pipeline file to mend, and what was in the folder is kept', async () => {
  const { init, write, read, readJson } = await setUp();
  write('study/odd.csv', 'nummer,bericht,oordeel\n1,Hallo,goed\n');
  write('study/package.json', '\uFEFF{"name": "mine", "devDependencies": {"threadwise": "file:mine.tgz"}}');
  write('study/.gitignore', 'node_modules/\r\nnotes');
  const { code, stderr } = await init('study', '--data', 'study/odd.csv');
  expect(code).toBe(2);
  expect(stderr).toMatch(/data\.columns.*pipelines\/odd\.yaml/s);
  expect(read('study/pipelines/odd.yaml')).toContain('# columns: {');
  expect(readJson('study/package.json')).toEqual({
    name: 'mine',
    dependencies: { nx: expect.stringMatching(/^\d/) as string },
    devDependencies: { threadwise: 'file:mine.tgz' },
  });
  expect(read('study/.gitignore')).toBe(
    'node_modules/\r\nnotes\n.nx/\n.threadwise/\n/artifacts/\n/data/\n/models/\n',
  );
});

test("in a workspace, init adds only a pipeline: the demo's, if it is given no data", async () => {
  const { init, read, path, root } = await setUp();
  const before = ['package.json', 'nx.json', '.gitignore'].map(read);
  // The demo's encoder is not there to be timed.
  expect((await init('.')).stderr).toContain('HF_HUB_OFFLINE');
  expect(['package.json', 'nx.json', '.gitignore'].map(read)).toEqual(before);
  const { data, ...settings } = loadPipeline(root, 'demo');
  const { inputs, encoder, seeds, train } = loadPipeline(CHECKOUT, 'demo');
  expect(settings).toMatchObject({ inputs, encoder, seeds, train });
  expect(data).toEqual({ path: path('pipelines/data/demo.csv'), synthetic: true });
  expect(existsSync(data.path)).toBe(true);
});

test('init keeps the subset, and names the pipeline after it', async () => {
  const { init, write, root } = await setUp();
  write('tweets.csv', 'To be mended');
  await init('.', '--data', 'tweets.csv', '--format', 'etc', '--subset', 'DT_HC');
  expect(loadPipeline(root, 'tweets-DT_HC').data).toMatchObject({ format: 'etc', subset: 'DT_HC' });
  expect((await init('.', '--subset', 'DT_HC')).stderr).toContain('Name that with --data.');
});

test('init writes nothing for a wrong path, over a pipeline, or into a foreign workspace', async () => {
  const { init, write, read, path } = await setUp();
  write('pipelines/debates.yaml', 'mine');
  write('foreign/nx.json', '{}');
  for (const [args, message] of [
    [['study', '--data', 'nowhere.csv'], 'nowhere.csv does not exist'],
    [['.', '--data', 'data/debates.csv'], 'debates.yaml exists already'],
    [['foreign'], 'another Nx workspace'],
    [['data/debates.csv'], 'cannot be made'],
  ] as const) {
    expect(await init(...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message) as string,
    });
  }
  expect(existsSync(path('study'))).toBe(false);
  expect(read('pipelines/debates.yaml')).toBe('mine');
  expect(readdirSync(path('foreign'))).toEqual(['nx.json']);
});
