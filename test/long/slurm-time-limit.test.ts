import { expect, test, vi } from 'vitest';
import { createSlurmWorkspace, HAS_SLURM } from '../support/slurm.ts';
import { PATIENTLY, watch } from '../support/watch.ts';
import { filesUnder } from '../support/workspace.ts';

// Slurm's shortest limit is a minute, and it looks at limits twice a minute.
test.runIf(HAS_SLURM)(
  'a job that is killed at its time limit goes on in another, to the same results',
  async () => {
    const workspace = await createSlurmWorkspace();
    const experiment = {
      train: { maxEpochs: 30, patience: 30 },
      checkpointMinutes: 1e-6,
      machine: { runThreads: 1 },
    };
    workspace.writePipeline('local', { ...experiment, checkpointMinutes: 5, store: 'local-store' });
    await workspace.run('local');

    // The first job's training process, its last child, is frozen once it has saved: it overruns on any machine.
    const freeze =
      'until ls .threadwise/checkpoints/*.safetensors; do sleep 0.02; done; kill -STOP $(grep -oE "[0-9]+ $" /proc/$$/task/$$/children)';
    workspace.write('first', '');
    const setup = [`if [ -e first ]; then rm first; (${freeze}) >/dev/null 2>&1 & fi`];
    workspace.writeSlurmPipeline('cluster', experiment, { time: 1, warningSeconds: 1, setup });
    const driver = watch(workspace.start('threadwise', ['run', 'cluster']));
    expect(await driver.code, driver.output()).toBe(0);
    expect(driver.output()).toContain('resuming at epoch');
    expect(workspace.jobs()[0]!.state).toBe('TIMEOUT');
    const results = (name: string) => workspace.read(`artifacts/${name}/evaluate/results.json`);
    expect(results('cluster')).toBe(results('local'));
  },
);

test.runIf(HAS_SLURM)(
  'a job is warned before its limit, saves and goes on; Ctrl-C under nx cancels it',
  async () => {
    const workspace = await createSlurmWorkspace();
    const endless = { train: { maxEpochs: 1_000_000, patience: 1_000_000 } };
    workspace.writeSlurmPipeline('long', endless, { time: 3, warningSeconds: 125 });
    const nx = watch(workspace.start('nx', ['run', 'pipeline:long']));
    await nx.says(/saved; .*resuming at epoch/s);
    nx.child.kill('SIGINT');
    await nx.code;
    const states = () => workspace.jobs().map(({ state }) => state);
    await vi.waitUntil(() => !states().includes('COMPLETING'), PATIENTLY);
    expect(states()).toEqual(['FAILED', 'CANCELLED']);
    expect(filesUnder(workspace.path('.threadwise/checkpoints'))).toHaveLength(1);
  },
);
