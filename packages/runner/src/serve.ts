import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { json } from 'node:stream/consumers';
import {
  type Checkpoint,
  type Device,
  isUserError,
  type Progress,
  type Task,
  type TaskContext,
} from '@threadwise/contracts';
import { endWithParent } from './machine/parent-watch.ts';

/** What a task's process reads from standard input. */
export interface Order<Settings = unknown, Inputs = unknown> {
  settings: Settings;
  inputs: Inputs;
  out: string;
  /** Absent for a task that runs no encoder. */
  device?: Device | 'auto';
  threads?: number;
  /** The id of the process that gave the order, which the task does not outlive. */
  parent?: number;
  /** With it, SIGINT, SIGTERM and SIGHUP make a run save its state there and exit with STOPPED. */
  checkpoint?: Omit<Checkpoint, 'stop'>;
}

/** The exit code of a task that was asked to stop, and can be resumed: sysexits' "temporary failure". */
export const STOPPED = 75;

/** What it writes to file descriptor 3, one line of JSON each. */
export type TaskEvent =
  | { type: 'progress'; progress: Progress }
  | { type: 'log'; message: string }
  | { type: 'facts'; facts: Record<string, string | number> }
  | { type: 'mistake'; message: string };

/** The body of a task's process. Events are written synchronously, since training blocks the event loop. */
export async function serve<Settings, Inputs>(task: Task<Settings, Inputs>): Promise<void> {
  const send = (event: TaskEvent) => writeFileSync(3, `${JSON.stringify(event)}\n`);
  const { settings, inputs, out, device, threads, checkpoint, parent } = (await json(process.stdin)) as Order<
    Settings,
    Inputs
  >;
  if (parent !== undefined) endWithParent(parent);
  const stopper = new AbortController();
  if (checkpoint)
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopper.abort());
  try {
    const context: TaskContext = {
      device: 'cpu',
      threads,
      checkpoint: checkpoint && { ...checkpoint, stop: stopper.signal },
      progress: (progress) => send({ type: 'progress', progress }),
      log: (message) => send({ type: 'log', message }),
      record: (facts) => send({ type: 'facts', facts }),
    };
    if (device !== undefined) {
      // Here and not in the task, so that no diagnosis of a device is part of a key.
      context.device = await (await import('@threadwise/autograd')).settleDevice(device, context.log);
      context.record({ device: context.device, threads: (context.threads ??= availableParallelism()) });
    }
    await task(settings, inputs, out, context);
  } catch (error) {
    if (stopper.signal.aborted && error === stopper.signal.reason) process.exit(STOPPED);
    if (!isUserError(error)) throw error;
    send({ type: 'mistake', message: error.message });
    process.exitCode = 2;
  }
}
