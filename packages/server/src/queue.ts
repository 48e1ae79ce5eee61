import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { UserError } from '@threadwise/contracts';
import type { Reply, Served, WorkerEvent } from './worker.ts';

/** Enough to fill the encoder's micro-batches, and few enough that the first of a batch does not wait long. */
const MOST_IN_BATCH = 64;

interface Waiting {
  body: string;
  isWanted: () => boolean;
  resolve: (reply: Reply | null) => void;
}

export interface Queue {
  served: Served;
  /** The requests that are not yet with the worker. */
  waiting: () => number;
  /** Null if the client went away before its turn, or the worker has ended. */
  ask: (body: string, isWanted: () => boolean) => Promise<Reply | null>;
  /** Rejects if the worker fails. */
  ended: Promise<void>;
  close: () => Promise<void>;
}

/** A request goes to the worker at once if that is idle. Those that come meanwhile are its next batch. */
export async function openQueue(worker: Worker, log: (line: string) => void): Promise<Queue> {
  const waiting: Waiting[] = [];
  let batch: Waiting[] = [];
  let hasEnded = false;
  const ended = once(worker, 'exit')
    .then(() => undefined)
    .finally(() => {
      hasEnded = true;
      for (const { resolve } of [...batch, ...waiting.splice(0)]) resolve(null);
    });

  function sendNext(): void {
    if (batch.length > 0) return;
    while (waiting.length > 0 && batch.length < MOST_IN_BATCH) {
      const next = waiting.shift()!;
      if (next.isWanted()) batch.push(next);
      else next.resolve(null);
    }
    if (batch.length > 0) worker.postMessage(batch.map(({ body }) => body));
  }

  const served = await new Promise<Served>((resolve, reject) => {
    ended.catch(reject);
    worker.on('message', (event: WorkerEvent) => {
      if ('ready' in event) resolve(event.ready);
      else if ('mistake' in event) reject(new UserError(event.mistake));
      else if ('log' in event) log(event.log);
      else {
        event.replies.forEach((reply, i) => batch[i]!.resolve(reply));
        batch = [];
        sendNext();
      }
    });
  });
  return {
    served,
    waiting: () => waiting.length,
    ask: (body, isWanted) =>
      new Promise((resolve) => {
        if (hasEnded) resolve(null);
        else waiting.push({ body, isWanted, resolve });
        sendNext();
      }),
    ended,
    close() {
      worker.postMessage(null);
      return ended;
    },
  };
}
