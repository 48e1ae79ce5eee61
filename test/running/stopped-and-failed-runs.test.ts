import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { PATIENTLY, watch } from '../support/watch.ts';
import { createWorkspace, filesUnder } from '../support/workspace.ts';

const ENDLESS = { train: { maxEpochs: 100_000, patience: 100_000 } };
const TWO_AT_ONCE = { cores: 2, runThreads: 1, runMemoryGB: 0.1 };

test.runIf(process.platform === 'linux')(
  'Ctrl-C lets two runs save, they go on from there, and a second Ctrl-C does not wait',
  async () => {
    const workspace = await createWorkspace({ threads: 20 });
    workspace.writePipeline('long', { ...ENDLESS, seeds: 3, machine: TWO_AT_ONCE });
    const first = watch(workspace.start('threadwise', ['run', 'long']));
    await first.says(/(tokens\/s.*){2}/s);
    first.child.kill('SIGINT');
    expect(await first.code).toBe(130);
    expect(first.output().match(/^Running train/gm)).toHaveLength(2);
    expect(first.output()).not.toContain('error');
    expect(filesUnder(workspace.path('.threadwise/checkpoints'))).toHaveLength(2);

    const [, seed] = /Running train\/pair\/seed-(\d+)/.exec(first.output())!;
    workspace.writePipeline('long', { ...ENDLESS, seeds: [Number(seed)] });
    const second = watch(workspace.start('threadwise', ['run', 'long']));
    await second.says(/resuming at epoch/);
    const pid = second.child.pid!;
    // Frozen, it stands for a run that is slow to save.
    process.kill(Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')), 'SIGSTOP');
    await vi.waitUntil(() => !second.child.kill('SIGINT'), PATIENTLY);
    expect(await second.code).toBe(130);
    expect(second.output()).toContain('saving its state');
    expect(second.output()).not.toContain('saved');
    expect(readdirSync(workspace.path('.threadwise/locks'))).toEqual([]);
  },
);

test('two commands at once do each task once, finish all but the failed runs, and say why once', async () => {
  const workspace = await createWorkspace({ threads: 20 });
  workspace.writePipeline('small', {
    inputs: [],
    systems: [
      { name: 'bad', input: 'pair', train: { learningRate: 1e30, warmup: 0 } },
      { name: 'worse', input: 'pair', train: { learningRate: 1e31, warmup: 0 } },
      { name: 'good', input: 'pair' },
    ],
    checkpointMinutes: 1e-6,
    machine: TWO_AT_ONCE,
  });
  const both = await Promise.all([1, 2].map(() => workspace.threadwise('run', 'small')));
  const started = both.flatMap(
    ({ stderr }) => stderr.match(/(?<=^Running )(?!train\/(bad|worse))[a-z]+/gm) ?? [],
  );
  expect(started.sort()).toEqual(['calibrate', 'featurise', 'ingest', 'predict', 'tokenise', 'train']);
  expect(workspace.storedKinds()).toEqual(started);

  for (const { code, stderr } of both) {
    expect(code, stderr).toBe(2);
    expect(stderr).toMatch(/^error: train\/bad\/seed-100, train\/worse\/seed-100: .*loss/m);
    expect(stderr.match(/learningRate/g)).toHaveLength(1);
    const logs = stderr.match(/(?<=^ {2}Log: ).*/gm)!.map((file) => readFileSync(file, 'utf8'));
    expect(logs).toEqual(['bad', 'worse'].map((name): unknown => expect.stringContaining(`train/${name}/`)));
  }
  const stored = filesUnder(workspace.path('.threadwise/records')).map(
    (file) => /(\w+)\.json$/.exec(file)![1]!,
  );
  const checkpoints = readdirSync(workspace.path('.threadwise/checkpoints'));
  expect(checkpoints.filter((name) => stored.some((key) => name.startsWith(key)))).toEqual([]);
});
