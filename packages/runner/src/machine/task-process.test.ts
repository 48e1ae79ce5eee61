import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { STOPPED } from '../serve.ts';
import { requestStop, Stopped, stopping } from './stopping.ts';
import { type Launch, runInProcess } from './task-process.ts';

function launch(source: string, changes: Partial<Launch> = {}) {
  const out = scratchFolder();
  const [program, logFile] = [join(out, 'task.js'), join(out, 'logs/task.log')];
  writeFileSync(program, source);
  const ended = runInProcess(
    { id: 'task', remedy: '', program, logFile, ...changes },
    { settings: {}, inputs: {}, out, device: 'cpu' },
    { progress: vi.fn(), log: vi.fn() },
  );
  return { ended, logFile };
}

test('a killed task gets its remedy', async () => {
  const { ended } = launch("process.kill(process.pid, 'SIGKILL');", { remedy: 'Use less data.' });
  await expect(ended).rejects.toThrow(
    'task: The task was killed, most often for want of memory. Use less data.',
  );
});

test("a crash's message has the error, and its log the stack", async () => {
  const { ended, logFile } = launch("throw new RangeError('too long');");
  await expect(ended).rejects.toThrow(
    `task: The task failed with exit code 1. RangeError: too long\n  Log: ${logFile}`,
  );
  expect(readFileSync(logFile, 'utf8')).toMatch(/^ +at .*task\.js/m);
});

test('a task sees only the GPU that it was given', async () => {
  const { ended } = launch('console.log(process.env.CUDA_VISIBLE_DEVICES);', { gpu: 'GPU-b' });
  expect((await ended).log).toEqual(['GPU-b']);
});

test('a task that alone is signalled fails, and stops no other', async () => {
  vi.stubEnv('NX_TASK_TARGET_TARGET', undefined);
  await Promise.all(
    ["process.kill(process.pid, 'SIGTERM');", `process.exit(${STOPPED});`].map((source) =>
      expect(launch(source).ended).rejects.toThrow('task: Another program stopped the task'),
    ),
  );
  expect(stopping.aborted).toBe(false);
});

// Last, since a stop holds for the whole process.
test('a signal that reaches this process just after its task is a stop', async () => {
  const program = join(scratchFolder(), 'task.js');
  writeFileSync(program, `process.exit(${STOPPED});`);
  const ended = runInProcess(
    { id: 'task', remedy: '', program, logFile: `${program}.log` },
    { settings: {}, inputs: {}, out: '', device: 'cpu' },
    { progress: vi.fn(), log: () => void setTimeout(() => requestStop('SIGHUP'), 50) },
  );
  await expect(ended).rejects.toEqual(new Stopped('SIGHUP'));
});
