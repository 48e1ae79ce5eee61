import type { JobEvent } from './job.ts';

/** Jobs in a row that may end early with nothing saved. Without a bound, a short time limit would loop for ever. */
const FRUITLESS_JOBS = 3;

export interface Ending {
  /** Undefined if Slurm has already forgotten the job. */
  state: string | undefined;
  last: JobEvent | undefined;
  /** The job was found already ending, as one is that the last Ctrl-C cancelled. */
  foundEnding: boolean;
  /** How many jobs in a row, with this one, saved nothing. */
  fruitless: number;
}

/** Why a task fails whose job ended with no result and no failure of its own; or null, to submit it again. */
export function whyGiveUp({ state, last, foundEnding, fruitless }: Ending): string | null {
  if (state === 'OUT_OF_MEMORY')
    return 'Its Slurm job ran out of memory. Raise slurm.memory, or lower train.tokenBudget.';
  if (state === 'CANCELLED' && !foundEnding) return 'Its Slurm job was cancelled.';
  if (state === 'COMPLETED')
    return 'Its Slurm job left no result. Set `store` to a folder that the nodes share.';
  if (state === 'DEADLINE' || (state === 'FAILED' && last?.type !== 'stopped'))
    return `Its Slurm job ended as ${state}. Check slurm.setup, and that the nodes see Node.js, this installation and the store.`;
  if (fruitless < FRUITLESS_JOBS) return null;
  return `${FRUITLESS_JOBS} Slurm jobs in a row were stopped before they saved anything. Raise slurm.time.`;
}
