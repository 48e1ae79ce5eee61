import type { Pipeline } from '@threadwise/pipeline';

/** Slurm kills a job that goes over its memory, so it asks for more than the estimate. */
const HEADROOM = 1.25;

interface Request {
  name: string;
  logFile: string;
  /** The task's estimated memory. */
  bytes: number;
}

/** Settings reach sbatch as arguments, which no shell reads. The user's own come late, and so win. */
export function sbatchArguments(settings: Pipeline['slurm'], { name, logFile, bytes }: Request): string[] {
  const { partition, account, gpus, cpus, memory, time, warningSeconds } = settings;
  const options = {
    partition,
    account,
    time,
    gres: gpus === 0 ? undefined : `gpu:${gpus}`,
    ntasks: 1,
    'cpus-per-task': cpus,
    // sbatch refuses two ways of asking for memory.
    mem: settings.arguments.some((argument) => argument.startsWith('--mem-per-'))
      ? undefined
      : (memory ?? `${Math.ceil((HEADROOM * bytes) / 2 ** 20)}M`),
  };
  return [
    ...Object.entries(options).flatMap(([key, value]) => (value === undefined ? [] : `--${key}=${value}`)),
    ...settings.arguments,
    `--job-name=${name}`,
    `--output=${literalPattern(logFile)}`,
    '--open-mode=append',
    `--signal=B:TERM@${warningSeconds}`,
    '--parsable',
  ];
}

/** Slurm replaces %j and the like in a log's path, unless it holds a backslash, which then escapes. */
function literalPattern(path: string): string {
  return path.includes('\\') ? path.replaceAll('\\', '\\\\') : path.replaceAll('%', '%%');
}

/**
 * Preemption warns only a job's steps. So an idle step stands by, and its end by SIGTERM is passed on. The program
 * itself is no step, since srun kills its step outright when the whole job gets SIGTERM, as from scancel.
 */
const HEED_PREEMPTION =
  '(srun --overlap --nodes=1 --ntasks=1 "$(command -v sleep)" infinity || [ $? != 143 ] || kill -TERM $$) &>/dev/null &';

/** `setup` is the user's own shell code; `command` is words. `exec` lets the warning signal reach the program. */
export function jobScript(setup: string[], command: string[]): string {
  return [
    '#!/bin/bash',
    'set -e',
    ...setup,
    HEED_PREEMPTION,
    `exec ${command.map(quote).join(' ')}`,
    '',
  ].join('\n');
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
