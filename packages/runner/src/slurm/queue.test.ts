import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import type { Run } from '../run/run.ts';
import { sbatch } from './commands.ts';
import { openQueue } from './queue.ts';

const POLICY = "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";

/** Submits a job to an sbatch that fails twice with `refusal`. */
function enter(refusal: string) {
  const [store, warn] = [scratchFolder(), vi.fn()];
  const fake = (name: string, body: string) =>
    writeFileSync(join(store, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', store);
  fake('squeue', '');
  fake('sbatch', `[ "$1" = 3 ] && echo 77 || { echo "${refusal}" >&2; exit 1; }`);
  const run = { pipeline: { store, slurm: { pollSeconds: 0.01, maxJobs: 1 } }, observer: { warn } };
  let tries = 0;
  const submit = () => sbatch([], String(++tries));
  return { warn, job: openQueue(run as unknown as Run).enter('key', () => Promise.resolve(false), submit) };
}

test.each([
  'Socket timed out on send/recv operation',
  `QOSMaxSubmitJobPerUserLimit\n${POLICY}`,
  `AssocMaxSubmitJobLimit\n${POLICY}`,
])('a passing refusal is tried again, with one warning: %j', async (refusal) => {
  const { job, warn } = enter(refusal);
  expect((await job)?.id).toBe('77');
  expect(warn).toHaveBeenCalledOnce();
});

test('a request that can never be met fails', async () => {
  await expect(enter(`QOSMaxWallDurationPerJobLimit\n${POLICY}`).job).rejects.toThrow('Correct `slurm`');
});
