import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { createSlurmWorkspace, HAS_SLURM } from '../support/slurm.ts';
import { PATIENTLY, watch } from '../support/watch.ts';
import { createWorkspace } from '../support/workspace.ts';

test('away from a cluster, `executor: slurm` is refused once', async () => {
  const workspace = await createWorkspace({ threads: 20 });
  workspace.env.PATH = workspace.path('no-programs');
  workspace.writePipeline('small', { executor: 'slurm', seeds: 2 });
  const { code, stderr } = await workspace.threadwise('run', 'small');
  expect([code, stderr.match(/There is no squeue.*executor: local/g)?.length]).toEqual([2, 1]);
});

describe.runIf(HAS_SLURM)('on Slurm', { timeout: 300_000 }, () => {
  test('nx gives the results of a local run, keeps to the cap, and leaves text as text', async () => {
    const workspace = await createSlurmWorkspace();
    // As many threads as a job has: their number changes the rounding.
    const experiment = { seeds: 2, device: 'auto', machine: { runThreads: 1 } };
    workspace.writePipeline('local', experiment);
    await workspace.run('local');

    const store = "it's $(touch run) 100%j";
    const comment = '"; touch run #';
    // A job that starts while another is in the queue fails.
    const setup = ['[ "$(squeue --noheader --format=%Z | grep -cxF "$PWD")" = 1 ]'];
    workspace.writeSlurmPipeline(
      'cluster',
      { ...experiment, store },
      { maxJobs: 1, setup, arguments: [`--comment=${comment}`] },
    );
    const { code, stdout, stderr } = await workspace.nx('run', 'pipeline:cluster', '--parallel=16');
    expect(code, stdout + stderr).toBe(0);
    expect(workspace.jobs()).toMatchObject(Array<object>(4).fill({ state: 'COMPLETED', comment }));
    for (const file of ['evaluate/results.json', 'train/pair/seed-200/predictions.parquet']) {
      const [here, there] = ['local', 'cluster'].map((name) =>
        readFileSync(workspace.path('artifacts', name, file)),
      );
      expect(there!.equals(here!), file).toBe(true);
    }
    expect(existsSync(workspace.path('run'))).toBe(false);
    expect(
      ['jobs', 'checkpoints', 'logs'].map((name) => readdirSync(workspace.path(store, name)).length),
    ).toEqual([0, 0, 4]);
  });

  test('a restarted driver picks up its jobs, a warned job goes on in another, and Ctrl-C cancels all', async () => {
    const workspace = await createSlurmWorkspace();
    // Each job takes the whole node, so one runs and one is pending.
    const endless = { seeds: 2, train: { maxEpochs: 100_000, patience: 100_000 } };
    workspace.writeSlurmPipeline('long', endless, { arguments: ['--exclusive'] });
    const states = () => workspace.jobs().map(({ state }) => state);
    const first = watch(workspace.start('threadwise', ['run', 'long']));
    await first.says(/tokens\/s/);
    await vi.waitUntil(() => states().length === 2, PATIENTLY);
    first.child.kill('SIGKILL');
    await first.code;

    const second = watch(workspace.start('threadwise', ['run', 'long']));
    await second.says(/(picked up Slurm job.*){2}/s);
    expect(states()).toEqual(['RUNNING', 'PENDING']);
    const [running, pending] = workspace.jobs();
    workspace.slurm('scontrol', 'hold', pending!.id);
    workspace.slurm('scancel', '--batch', '--signal=TERM', running!.id);
    await second.says(/resuming at epoch/);

    second.child.kill('SIGINT');
    expect(await second.code).toBe(130);
    await vi.waitUntil(() => !states().includes('COMPLETING'), PATIENTLY);
    expect(states()).toEqual(['FAILED', 'CANCELLED', 'CANCELLED']);
  });

  test('a preempted job saves, whatever defaults the user has for sbatch', async () => {
    const workspace = await createSlurmWorkspace();
    workspace.writeSlurmPipeline('long', { train: { maxEpochs: 100_000, patience: 100_000 } });
    const defaults = { SBATCH_WAIT: '1', SBATCH_ARRAY_INX: '0-3', SBATCH_CLUSTERS: 'absent' };
    Object.assign(workspace.env, defaults);
    const driver = watch(workspace.start('threadwise', ['run', 'long']));
    for (const name of Object.keys(defaults)) workspace.env[name] = undefined;
    await driver.says(/tokens\/s/);
    workspace.slurm('sbatch', '--partition=urgent', '--exclusive', '--output=/dev/null', '--wrap=true');
    await driver.says(/resuming at epoch/);
    driver.child.kill('SIGINT');
    expect(await driver.code).toBe(130);
  });

  test('a refused setting, a failing set-up and a mistake on the node are each said once', async () => {
    const workspace = await createSlurmWorkspace();
    const failure = async (changes: object, slurm: object) => {
      workspace.writeSlurmPipeline('small', { seeds: 2, ...changes }, slurm);
      const { code, stderr } = await workspace.threadwise('run', 'small');
      return { code, message: stderr.slice(stderr.indexOf('error: ')) };
    };
    const refused = await failure({}, { partition: 'absent' });
    expect([refused.code, refused.message.match(/invalid partition specified: absent/g)?.length]).toEqual([
      2, 1,
    ]);

    const { code, message } = await failure({}, { setup: ['no-such-module load'] });
    expect(code).toBe(1);
    expect(message).toMatch(/^error: train\/pair\/seed-100, train\/pair\/seed-200: .*slurm\.setup/);
    expect(readFileSync(/Log: (.*)/.exec(message)![1]!, 'utf8')).toContain(
      'no-such-module: command not found',
    );

    const mistake = await failure({ train: { learningRate: 1e30, warmup: 0 } }, {});
    expect([mistake.code, mistake.message.match(/learningRate/g)?.length]).toEqual([2, 1]);
    expect(workspace.jobs()).toHaveLength(4);
  });
});
