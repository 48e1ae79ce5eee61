import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { watch } from '../support/watch.ts';
import { createWorkspace, filesUnder } from '../support/workspace.ts';

test.runIf(process.platform === 'linux')(
  'under nx, runs keep within the machine, and Ctrl-C waits for one that is slow to save',
  async () => {
    const workspace = await createWorkspace({ threads: 20 });
    workspace.writePipeline('long', {
      train: { maxEpochs: 100_000, patience: 100_000 },
      seeds: 2,
      machine: { maxRuns: 1 },
    });
    const nx = watch(workspace.start('nx', ['run', 'pipeline:long', '--parallel=16']));
    await nx.says(/tokens\/s/);
    await nx.says(/train\S+ waiting for room/);
    expect(nx.output().match(/Running train/g)).toHaveLength(1);

    const share = readdirSync(workspace.path('.threadwise/locks')).find((name) => name.startsWith('share@'))!;
    const parent = share.split('@')[2]!;
    const trainer = Number(readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8'));
    process.kill(trainer, 'SIGSTOP');
    nx.child.kill('SIGINT');
    await setTimeout(7000); // Longer than Nx waits by default.
    process.kill(trainer, 'SIGCONT');
    expect(await nx.code).not.toBe(0);
    expect(filesUnder(workspace.path('.threadwise/checkpoints'))).toHaveLength(1);
    expect(readdirSync(workspace.path('.threadwise/locks'))).toEqual([]);
  },
);

test('under nx, failed runs leave the others running, and the last message names each with its log', async () => {
  const workspace = await createWorkspace({ threads: 20 });
  workspace.writePipeline('small', {
    inputs: [],
    systems: [
      { name: 'bad', input: 'pair', train: { learningRate: 1e30, warmup: 0 } },
      { name: 'worse', input: 'pair', train: { learningRate: 1e31, warmup: 0 } },
      { name: 'good', input: 'pair' },
    ],
  });
  const { code, stderr } = await workspace.nx('run', 'pipeline:small');
  expect(code).not.toBe(0);
  expect(workspace.storedKinds()).toEqual([
    'calibrate',
    'featurise',
    'ingest',
    'predict',
    'tokenise',
    'train',
  ]);
  expect(stderr.slice(stderr.lastIndexOf('error: '))).toMatch(
    /^error: train\/bad\/seed-100, train\/worse\/seed-100: .*loss.*\n {2}Log: .*bad.*\.log\n {2}Log: .*worse.*\.log\n/,
  );
});
