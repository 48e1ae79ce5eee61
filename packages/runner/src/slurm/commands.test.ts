import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { sbatch, SlurmBusy } from './commands.ts';

afterEach(() => vi.unstubAllEnvs());

/** The failure of an sbatch that prints `words`, as the shell expands them. */
function failure(words: string): Promise<unknown> {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'sbatch'), `#!/bin/bash\necho "${words}" >&2; exit 1`, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  return sbatch([], 'job.sh').catch((error: unknown) => error);
}

test.each([
  ['Slurm backup controller in standby mode', true],
  ['Controller is in standby mode, try a different controller', true],
  ['Zero Bytes were transmitted or received', true],
  ['Rate limit exceeded, please retry momentarily', true],
  ['MaxJobCount limit reached', true],
  ['Invalid partition name specified', false],
])('"%s" is worth another try: %s', async (reason, passes) => {
  expect((await failure(`Batch job submission failed: ${reason}`)) instanceof SlurmBusy).toBe(passes);
});

test("sbatch gets the user's defaults, but none that makes a job something else", async () => {
  for (const name of ['ARRAY_INX', 'CLUSTERS', 'ERROR', 'WAIT', 'QOS']) vi.stubEnv(`SBATCH_${name}`, '1');
  const seen = String(await failure('${!SBATCH_*}'));
  expect(seen).toContain('SBATCH_QOS');
  expect(seen).not.toMatch(/ARRAY|CLUSTERS|ERROR|WAIT\b/);
});
