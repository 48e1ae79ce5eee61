/** Runs the benchmark in a process like a task's. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { taskEnvironment } from '../packages/pipeline/src/machine/task-environment.ts';

const program = [
  ...process.execArgv,
  join(import.meta.dirname, 'training-rate.ts'),
  ...process.argv.slice(2),
];
process.exitCode =
  spawnSync(process.execPath, program, { env: taskEnvironment(), stdio: 'inherit' }).status ?? 1;
