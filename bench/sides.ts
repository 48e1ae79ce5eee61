/** Runs one side of a comparison in a process of its own. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskEnvironment } from '@threadwise/runner';
import type { Rate, Workload } from './workload.ts';

export interface Side {
  name: string;
  work: Workload;
  isPeer?: boolean;
}

export function rateOf(
  { work, isPeer }: Side,
  { scratch, python, timeout }: { scratch: string; python: string; timeout?: number },
): number {
  const path = join(scratch, 'workload.json');
  writeFileSync(path, JSON.stringify(work));
  const printed = isPeer
    ? run(python, [join(import.meta.dirname, 'pytorch_rate.py'), path], timeout)
    : runOurs('threadwise-rate.ts', [path], timeout);
  return (JSON.parse(printed) as Rate).tokensPerSecond;
}

/** `wrapper` is a command to run it under. */
export function runOurs(file: string, args: string[], timeout?: number, wrapper: string[] = []): string {
  const [program, ...rest] = [
    ...wrapper,
    process.execPath,
    ...process.execArgv,
    join(import.meta.dirname, file),
    ...args,
  ];
  return run(program!, rest, timeout);
}

/** With a task's environment, so that PyTorch has huge pages too. */
function run(program: string, args: string[], timeout?: number): string {
  return execFileSync(program, args, {
    env: taskEnvironment(),
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout,
    killSignal: 'SIGKILL',
  });
}
