import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { runInProcess } from './task-process.ts';

test.each([
  ['trial', 'Lower train.tokenBudget, or use a smaller encoder.'],
  ['predict', 'Free some, or use a smaller encoder.'],
  ['ingest', 'Free some, or use less data.'],
] as const)('a killed %s task gets advice that applies to it', async (kind, advice) => {
  const out = scratchFolder();
  const program = join(out, 'killed.js');
  writeFileSync(program, "process.kill(process.pid, 'SIGKILL');");
  const observer = { started: vi.fn(), progress: vi.fn(), log: vi.fn(), warn: vi.fn() };
  await expect(
    runInProcess({ id: kind, kind }, program, { settings: {}, inputs: {}, out, device: 'cpu' }, observer),
  ).rejects.toThrow(`${kind} was killed, most often for want of memory. ${advice}`);
});
