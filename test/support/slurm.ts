import { execFileSync } from 'node:child_process';
import { createWorkspace } from './workspace.ts';

/** The configuration of the cluster that scripts/slurm.sh starts. */
const SLURM_CONF = process.env.THREADWISE_TEST_SLURM;
export const HAS_SLURM = SLURM_CONF !== undefined;

/** A workspace whose commands reach that cluster. Its jobs are told from other tests' by their folder. */
export async function createSlurmWorkspace() {
  const workspace = await createWorkspace({ threads: 20 });
  workspace.env.SLURM_CONF = SLURM_CONF;
  const slurm = (command: string, ...args: string[]) =>
    execFileSync(command, args, { env: workspace.env, encoding: 'utf8' });
  return {
    ...workspace,
    slurm,
    writeSlurmPipeline: (name: string, changes: object, settings: object = {}) =>
      workspace.writePipeline(name, {
        ...changes,
        executor: 'slurm',
        slurm: { cpus: 1, pollSeconds: 0.5, ...settings },
      }),
    /** Ended ones too, oldest first. */
    jobs: () =>
      slurm('squeue', '--noheader', '--states=all', '--sort=i', '--format=%i|%T|%k|%Z')
        .split('\n')
        .map((line) => line.split('|') as [string, string, string, string])
        .filter((fields) => fields[3] === workspace.root)
        .map(([id, state, comment]) => ({ id, state, comment })),
  };
}
