import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { UserError } from '@threadwise/contracts';
import { type Facts, onExit, type TaskRecord } from '@threadwise/store';
import { failureMessage, TaskCrash } from '../run/failures.ts';
import type { Observer } from '../run/run.ts';
import { type Order, STOPPED, type TaskEvent } from '../serve.ts';
import { requestStop, stopping } from './stopping.ts';
import { taskEnvironment } from './task-environment.ts';

/** How long after its task this process may hear of a signal that was sent to both. */
const OWN_SIGNAL_MS = 1000;

export interface Launch {
  id: string;
  /** For when it runs out of memory. */
  remedy: string;
  program: string;
  /** If the task fails, all that it said is added to this file. */
  logFile: string;
  /** The one GPU that the task may see. */
  gpu?: string;
}

/** Runs one task's program in a process of its own, which gives its memory back and does not outlive this one. */
export async function runInProcess(
  { id, remedy, program, logFile, gpu }: Launch,
  order: Order,
  observer: Pick<Observer, 'progress' | 'log'>,
): Promise<Pick<TaskRecord, 'facts' | 'log'>> {
  stopping.throwIfAborted();
  const started = performance.now();
  const child = spawn(process.execPath, [program], {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    env: { ...taskEnvironment(), ...(gpu !== undefined && { CUDA_VISIBLE_DEVICES: gpu }) },
  });
  const askToStop = () => {
    // On Windows any signal kills outright, and a run hears of Ctrl-C from the console that it shares.
    if (process.platform !== 'win32' || !order.checkpoint) child.kill('SIGTERM');
    if (order.checkpoint) observer.log(id, 'saving its state; Ctrl-C again does not wait');
  };
  const forget = onExit(() => child.kill('SIGKILL'));
  stopping.addEventListener('abort', askToStop);
  // A child that dies before it has read its order is reported by its exit status.
  child.stdin.on('error', () => undefined).end(JSON.stringify({ ...order, parent: process.pid }));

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
    once(child, 'close') as Promise<[number | null, NodeJS.Signals | null]>,
    text(child.stdout),
    text(child.stderr),
  ]).finally(() => {
    forget();
    stopping.removeEventListener('abort', askToStop);
  });
  const printed = (stdout + stderr).trim();
  if (printed) log.push(printed);
  if (code === 0)
    return { facts: { ...facts, wallSeconds: Math.round(performance.now() - started) / 1000 }, log };

  if (code === STOPPED) observer.log(id, 'saved; the next run goes on from here');
  if (code === STOPPED || signal === 'SIGINT' || signal === 'SIGTERM' || signal === 'SIGHUP') {
    // Nx signals a process only once its children have ended. Elsewhere, a signal to the task alone is its failure.
    if (process.env.NX_TASK_TARGET_TARGET !== undefined) requestStop(signal ?? 'SIGTERM');
    await setTimeout(OWN_SIGNAL_MS, undefined, { signal: stopping }).catch(() => undefined);
  }
  stopping.throwIfAborted();

  const reason =
    mistake ?? [howItEnded(remedy, code, signal), ...(/^\w*Error\b.*/m.exec(printed) ?? [])].join(' ');
  const message = await addToLog(logFile, [`${new Date().toISOString()} ${id}`, ...log, reason]).then(
    () => failureMessage(id, reason, logFile),
    // As on a full disk, where the task's own failure is the one to tell.
    () => `${id}: ${reason}\n${printed}`.trim(),
  );
  throw mistake === undefined ? new TaskCrash(message) : new UserError(message);
}

async function addToLog(file: string, lines: string[]): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, `${lines.join('\n')}\n\n`);
}

function howItEnded(remedy: string, code: number | null, signal: string | null): string {
  if (code === STOPPED || signal === 'SIGTERM')
    return 'Another program stopped the task, as earlyoom does when memory runs low. Run the pipeline again.';
  if (signal !== 'SIGKILL') return `The task failed with ${signal ?? `exit code ${String(code)}`}.`;
  return `The task was killed, most often for want of memory. ${remedy}`;
}
