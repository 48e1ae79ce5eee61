import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CHECKOUT } from '../support/checkout.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { watch } from '../support/watch.ts';
import { createWorkspace } from '../support/workspace.ts';

const PARENT = `
  import { runInProcess } from './machine/task-process.ts';
  const launch = { id: 'fit', remedy: '', program: process.argv[2], logFile: '' };
  await runInProcess(launch, { checkpoint: {} }, { log: (_, message) => console.log(message) });`;
const BLOCKING_TASK = `
  import { serve } from './serve.ts';
  await serve((_settings, _inputs, _out, { log }) => {
    log('blocking');
    for (;;);
  });`;

function descendants(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return children.map(Number).flatMap((child) => [child, ...descendants(child)]);
}

function isRunning(pid: number): boolean {
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

async function expectAllToEndWith(pid: number): Promise<void> {
  const others = descendants(pid);
  onTestFinished(() => others.filter(isRunning).forEach((other) => process.kill(other, 'SIGKILL')));
  expect(others.length).toBeGreaterThan(0);
  process.kill(pid, 'SIGKILL');
  await vi.waitFor(() => expect(others.filter(isRunning)).toEqual([]), { timeout: 60_000 });
}

describe.runIf(existsSync('/proc/thread-self/children'))('after SIGKILL', () => {
  test('a task ends with its parent, though it never yields or writes', async () => {
    const folder = scratchFolder();
    const [parent, task] = [join(folder, 'parent.mjs'), join(folder, 'task.mjs')];
    for (const [outfile, contents] of Object.entries({ [parent]: PARENT, [task]: BLOCKING_TASK })) {
      const stdin = { contents, resolveDir: join(CHECKOUT, 'packages/runner/src') };
      const banner = { js: "const require = (await import('node:module')).createRequire(import.meta.url);" };
      await build({
        stdin,
        outfile,
        banner,
        bundle: true,
        format: 'esm',
        platform: 'node',
        external: ['onnxruntime-node'],
      });
    }
    const running = watch(spawn(process.execPath, [parent, task]));
    await running.says(/blocking/);
    await expectAllToEndWith(running.child.pid!);
  });

  test('a run ends with Nx', async () => {
    const workspace = await createWorkspace({ threads: 20 });
    workspace.writePipeline('long', { train: { maxEpochs: 100_000, patience: 100_000 } });
    const nx = watch(workspace.start('nx', ['run', 'pipeline:long', '--output-style=stream']));
    await nx.says(/tokens\/s/);
    await expectAllToEndWith(nx.child.pid!);
  });
});
