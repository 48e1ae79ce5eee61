import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UserError } from '@threadwise/contracts';

export interface QueuedJob {
  id: string;
  name: string;
  /** As squeue says it: PENDING, RUNNING, TIMEOUT and so on. */
  state: string;
}

const ENDED = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)$/;

/** sbatch's line on "accounting/QOS policy" is not among them: it also follows a request that can never be met. */
const PASSING = [
  /Socket timed out|Unable to contact slurm controller|Zero Bytes were transmitted|Communication connection failure/,
  /temporarily unavailable|in standby mode|Rate limit exceeded/,
  /(Max|Grp)Submit|MaxJobCount limit reached/,
];

/**
 * A user's defaults for squeue and scancel, such as one partition, would hide jobs. Those for sbatch are kept,
 * except for the options that `slurm.arguments` may not hold either.
 */
const UNWANTED = /^(SQUEUE_|SCANCEL_|SBATCH_(ARRAY_INX|CLUSTERS|ERROR|WAIT)$)/;

/** A failure that time may mend: the controller is busy or away, or the user has too many jobs in the queue. */
export class SlurmBusy extends UserError {}

export function isActive({ state }: QueuedJob): boolean {
  return !ENDED.test(state);
}

/** This user's jobs. Slurm lists one for some minutes after its end, so no accounting database is needed. */
export async function squeue(): Promise<QueuedJob[]> {
  const listing = await call('squeue', ['--me', '--all', '--states=all', '--noheader', '--format=%i %T %j']);
  return [...listing.matchAll(/^(\d+) (\S+) (.*)$/gm)].map(([, id, state, name]) => ({
    id: id!,
    state: state!,
    name: name!,
  }));
}

/** Gives the job's id. */
export async function sbatch(options: string[], script: string): Promise<string> {
  const answer = await call('sbatch', [...options, script]);
  const id = /^\d+(?=;|$)/m.exec(answer)?.[0];
  if (id === undefined) throw new UserError(`sbatch gave no job id, but: ${answer.trim()}`);
  return id;
}

export async function scancel(ids: string[]): Promise<void> {
  await call('scancel', ids);
}

async function call(command: string, args: string[]): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !UNWANTED.test(key)));
  try {
    return (await promisify(execFile)(command, args, { env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    if (code === 'ENOENT')
      throw new UserError(
        `There is no ${command} here. Run on a cluster's login node, or set executor: local.`,
      );
    const failure = `${command} failed: ${stderr?.trim() || message}`;
    if (PASSING.some((pattern) => pattern.test(stderr ?? ''))) throw new SlurmBusy(failure);
    throw new UserError(
      command === 'sbatch' ? `${failure}\nCorrect \`slurm\` in the pipeline file.` : failure,
    );
  }
}
