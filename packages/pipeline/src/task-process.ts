import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { UserError } from '@threadwise/contracts';
import type { Facts, TaskRecord } from '@threadwise/store';
import type { TaskNode } from './graph.ts';
import type { Observer } from './observer.ts';
import type { Order, TaskEvent } from './serve.ts';
import { taskEnvironment } from './task-environment.ts';
import { TASK_KINDS, type TaskKind } from './task-kinds.ts';

/** A task died of something other than a user's mistake. The message holds what it printed. */
export class TaskCrash extends Error {
  override name = 'TaskCrash';
}

/** Runs one task's program in a process of its own, which gives its memory back and does not outlive this one. */
export async function runInProcess(
  { id, kind }: Pick<TaskNode, 'id' | 'kind'>,
  program: string,
  order: Order,
  observer: Observer,
): Promise<Pick<TaskRecord, 'facts' | 'log'>> {
  const started = performance.now();
  const child = spawn(process.execPath, [program], {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    env: taskEnvironment(),
  });
  const stop = () => child.kill();
  process.prependOnceListener('exit', stop);
  // A child that dies before it has read its order is reported by its exit status.
  child.stdin.on('error', () => undefined).end(JSON.stringify(order));

  const facts: Facts = {};
  const log: string[] = [];
  let mistake: string | undefined;
  createInterface(child.stdio[3] as Readable).on('line', (line) => {
    const event = JSON.parse(line) as TaskEvent;
    if (event.type === 'progress') observer.progress(id, event.progress);
    else if (event.type === 'facts') Object.assign(facts, event.facts);
    else if (event.type === 'mistake') mistake = event.message;
    else {
      log.push(event.message);
      observer.log(id, event.message);
    }
  });

  const [[code, signal], stdout, stderr] = await Promise.all([
    once(child, 'close') as Promise<[number | null, string | null]>,
    text(child.stdout),
    text(child.stderr),
  ]).finally(() => process.off('exit', stop));
  const printed = (stdout + stderr).trim();
  if (mistake !== undefined) throw new UserError(`${id}: ${mistake}`);
  if (code !== 0) throw new TaskCrash(`${id} ${howItEnded(kind, code, signal)}\n${printed}`.trim());
  return {
    facts: { ...facts, wallSeconds: Math.round(performance.now() - started) / 1000 },
    log: printed ? [...log, printed] : log,
  };
}

function howItEnded(kind: TaskKind, code: number | null, signal: string | null): string {
  if (signal !== 'SIGKILL') return `failed with ${signal ?? `exit code ${String(code)}`}.`;
  const killed = 'was killed, most often for want of memory.';
  if (kind === 'trial' || kind === 'train')
    return `${killed} Lower train.tokenBudget, or use a smaller encoder.`;
  return `${killed} Free some, or use ${TASK_KINDS[kind].heavy ? 'a smaller encoder' : 'less data'}.`;
}
