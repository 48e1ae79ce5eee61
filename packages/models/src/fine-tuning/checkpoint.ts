/**
 * A run's whole state, in one safetensors file. No random state is in it: every draw is named by the seed and
 * its epoch or step, so a run that goes on from here gives the bytes of one that never stopped.
 */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { Tensor, TrainerState, Weights } from '@threadwise/autograd';
import { type History, isUserError, type TaskContext } from '@threadwise/contracts';
import { readSafetensors, type StoredTensor, writeSafetensors } from '../safetensors.ts';

export interface RunState {
  trainer: TrainerState;
  /** The finished epochs. */
  epochs: History['epochs'];
  /** Of each step so far in the current epoch. */
  losses: number[];
  /** The weights of the best finished epoch; none during the first. */
  best: Weights;
  /** The token budget, if running out of memory has lowered it. */
  loweredBudget: number | null;
}

type Counters = Pick<RunState, 'epochs' | 'losses' | 'loweredBudget'> & Pick<TrainerState, 'counters'>;

/** Call the result between calls to the runtime. It saves when that is due, and throws if asked to stop. */
export function checkpointer({ checkpoint }: TaskContext, state: () => RunState): () => Promise<void> {
  let savedAt = performance.now();
  return async () => {
    if (!checkpoint) return;
    await setImmediate(); // A signal that came during the call is handled only on the event loop's next turn.
    const stopping = checkpoint.stop.aborted;
    if (!stopping && performance.now() - savedAt < 1000 * checkpoint.everySeconds) return;
    await writeCheckpoint(checkpoint.file, state());
    savedAt = performance.now();
    checkpoint.stop.throwIfAborted();
  };
}

/** The saved state, if there is one and it is whole. The task's key covers this code, so the layout needs no version. */
export async function readCheckpoint({ checkpoint, log }: TaskContext): Promise<RunState | undefined> {
  if (!checkpoint || !existsSync(checkpoint.file)) return undefined;
  const tensors = await readSafetensors(checkpoint.file).catch((error: unknown) => {
    if (isUserError(error)) return new Map<string, StoredTensor>();
    throw error;
  });
  const digest = tensors.get('digest');
  tensors.delete('digest');
  if (digest?.data.join() !== digestOf(tensors).join()) {
    log('the checkpoint is damaged, so the run starts again');
    return undefined;
  }

  const json = Buffer.from(Uint8Array.from(tensors.get('counters')!.data)).toString();
  const { counters, ...progress } = JSON.parse(json) as Counters;
  const group = (prefix: string): Weights =>
    new Map(
      [...tensors].flatMap(([name, tensor]) =>
        name.startsWith(`${prefix}/`) ? [[name.slice(prefix.length + 1), tensor as Tensor]] : [],
      ),
    );
  log(`resuming at epoch ${progress.epochs.length + 1}, step ${progress.losses.length}`);
  const trainer = {
    weight: group('weight'),
    first: group('first'),
    second: group('second'),
    counters,
  };
  return { ...progress, trainer, best: group('best') };
}

async function writeCheckpoint(file: string, { trainer, best, ...progress }: RunState): Promise<void> {
  const { counters, ...groups } = trainer;
  const tensors = new Map<string, StoredTensor>();
  for (const [prefix, weights] of Object.entries({ ...groups, best })) {
    for (const [name, tensor] of weights) tensors.set(`${prefix}/${name}`, tensor);
  }
  const list = (bytes: Uint8Array) => ({ data: Int32Array.from(bytes), shape: [bytes.length] });
  tensors.set('counters', list(Buffer.from(JSON.stringify({ ...progress, counters } satisfies Counters))));
  tensors.set('digest', list(digestOf(tensors)));

  const temporary = `${file}.${process.pid}.tmp`;
  try {
    await writeSafetensors(temporary, tensors);
    await rename(temporary, file);
  } finally {
    await rm(temporary, { force: true });
  }
}

function digestOf(tensors: ReadonlyMap<string, StoredTensor>): Buffer {
  const hash = createHash('sha256');
  for (const [name, { data, shape }] of tensors) hash.update(`${name} ${shape.join()}`).update(data);
  return hash.digest();
}
