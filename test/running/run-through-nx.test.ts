import { existsSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

test('nx runs a pipeline to its report, skips what is unchanged, and is never believed over the store', async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('small');
  workspace.write('pipelines/broken.yaml', 'data: [');
  const run = async (target = 'small') => {
    const { code, stdout, stderr } = await workspace.nx('run', `pipeline:${target}`);
    expect(code, stdout + stderr).toBe(0);
    return stdout + stderr;
  };

  await run('small:ingest');
  expect(readdirSync(workspace.path('artifacts/small')).sort()).toEqual(['ingest', 'manifest.json']);
  expect(workspace.storedKinds()).toEqual(['ingest']);

  const first = await run();
  expect(first).toMatch(/step \d+\/\d+, loss \d\.\d+, \d+ tokens\/s, \d+ s left/);
  expect(first).toContain('Macro-F1');
  expect(first).toContain(`Report: ${workspace.path('artifacts/small/report/index.html')}`);
  const results = workspace.read('artifacts/small/evaluate/results.json');

  rmSync(workspace.path('artifacts'), { recursive: true });
  const second = await run();
  expect(second).toMatch(/train\/pair\/seed-100\S* +\[local cache\]/);
  expect(second).not.toContain('tokens/s');
  expect(second).toContain('Macro-F1');
  expect(existsSync(workspace.path('artifacts/small/report/index.html'))).toBe(true);

  // Nx still holds every task as done.
  rmSync(workspace.path('.threadwise'), { recursive: true });
  expect(await run()).toContain('tokens/s');
  expect(workspace.read('artifacts/small/evaluate/results.json')).toBe(results);

  // Nx cannot see a git-ignored file.
  workspace.write('data/debates.csv', workspace.read('data/debates.csv').replaceAll(',support', ',agree'));
  await run('small:ingest');
  expect(workspace.read('artifacts/small/ingest/summary.json')).toContain('"agree"');
}, 300_000);

test('a bad pipeline file, missing data and a mistyped stage each fail at once', async () => {
  const workspace = await createWorkspace();
  workspace.write('pipelines/bad $(name).yaml', 'data: { path: data/debates.csv }\nsedes: 3');
  workspace.writePipeline('sdk', { data: { path: 'data/sdk', format: 'sdk' } });

  const bad = await workspace.nx('run', 'pipeline:bad $(name)');
  expect(bad.code).not.toBe(0);
  expect(bad.stdout + bad.stderr).toContain(
    'pipelines/bad $(name).yaml:2: unknown key "sedes". Did you mean "seeds"?',
  );

  const sdk = await workspace.nx('run', 'pipeline:sdk');
  expect(sdk.code).not.toBe(0);
  for (const words of ['train_sdk.json', workspace.path('data/sdk'), 'github.com/dhfbk/PuCC']) {
    expect(sdk.stdout + sdk.stderr).toContain(words);
  }
  expect(sdk.stdout + sdk.stderr).not.toContain('Tasks not run');

  workspace.writePipeline('small');
  const typo = await workspace.nx('run', 'pipeline:small:injest');
  expect(typo.code).not.toBe(0);
  expect(typo.stdout + typo.stderr).toContain('There is no stage "injest". Did you mean "ingest"?');
  expect(workspace.storedKinds()).toEqual([]);
});
