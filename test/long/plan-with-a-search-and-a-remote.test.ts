import { rmSync } from 'node:fs';
import type { Plan } from '@threadwise/runner';
import { expect, test } from 'vitest';
import { readManifest } from '../support/results.ts';
import { createWorkspace, filesUnder } from '../support/workspace.ts';

test('plan sees through a search, finds results on a remote, and knows when lost weights are needed', async () => {
  const workspace = await createWorkspace();
  const pipeline = { search: { grid: { dropout: [0.1, 0.2] } } };
  const plan = async (changes: object = {}) => {
    workspace.writePipeline('small', { ...pipeline, ...changes });
    const { code, stdout, stderr } = await workspace.threadwise(
      'plan',
      'small',
      '--json',
      '--no-measure',
      '--until',
      'train',
    );
    expect(code, stderr).toBe(0);
    const { tasks, rates } = JSON.parse(stdout) as Plan;
    const ofKind = (wanted: string) => tasks.find(({ kind }) => kind === wanted)!;
    return { rates, trial: ofKind('trial'), train: ofKind('train'), predict: ofKind('predict') };
  };

  expect(await plan()).toMatchObject({
    rates: [],
    trial: { state: 'run', seconds: null },
    train: { state: 'waits', reason: 'needs the output of select/pair/search' },
  });
  await workspace.run('small', '--until', 'train');

  workspace.writePipeline('small', { ...pipeline, remote: 'team' });
  expect((await workspace.threadwise('push', 'small')).code).toBe(0);
  const remote = { state: 'cached', reason: 'on the remote' };
  expect(await plan({ remote: 'team', store: 'other' })).toMatchObject({ trial: remote, train: remote });
  expect(filesUnder(workspace.path('other'))).toEqual([]);

  const { tasks } = readManifest(workspace, 'small');
  const weights = tasks.flatMap(({ outputs }) => outputs).find(({ name }) => name === 'model.safetensors')!;
  rmSync(workspace.path('artifacts/small', weights.path));
  expect(await plan()).toMatchObject({ train: { state: 'cached' }, predict: { state: 'cached' } });
  const { key } = tasks.find(({ id }) => id.startsWith('predict/'))!;
  rmSync(filesUnder(workspace.path('.threadwise/records')).find((file) => file.includes(key))!);
  expect(await plan()).toMatchObject({ train: { state: 'run' }, predict: { state: 'waits' } });
  expect(await workspace.run('small', '--until', 'train')).toEqual([
    'train/pair/seed-100',
    'predict/pair/seed-100',
  ]);
});
