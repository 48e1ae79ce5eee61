// A file of its own, since a stop holds for the whole process.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { STOPPED } from '../serve.ts';
import { requestStop, Stopped } from './stopping.ts';
import { runInProcess } from './task-process.ts';

/** A run that takes a while to save after Ctrl-C. As on Windows, it does not survive SIGTERM. */
const RUN = `
  process.on('SIGINT', () => setTimeout(() => process.exit(${STOPPED}), 200));
  setInterval(() => {}, 1000);
  require('node:fs').writeSync(3, JSON.stringify({ type: 'progress', progress: { done: process.pid } }) + '\\n');
`;

test('on Windows a run is left to save after Ctrl-C', async () => {
  const out = scratchFolder();
  const program = join(out, 'task.cjs');
  writeFileSync(program, RUN);
  const log = vi.fn();
  const checkpoint = { file: join(out, 'checkpoint'), everySeconds: 300 };
  const ended = runInProcess(
    { id: 'task', remedy: '', program, logFile: `${program}.log` },
    { settings: {}, inputs: {}, out, device: 'cpu', checkpoint },
    {
      log,
      progress(_id, { done: pid }) {
        process.kill(pid, 'SIGINT');
        const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
        onTestFinished(() => platform.mockRestore());
        requestStop('SIGINT');
      },
    },
  );
  await expect(ended).rejects.toEqual(new Stopped('SIGINT'));
  expect(log).toHaveBeenLastCalledWith('task', 'saved; the next run goes on from here');
});
