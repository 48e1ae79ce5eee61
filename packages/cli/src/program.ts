import { constants } from 'node:os';
import { isUserError } from '@threadwise/contracts';
import { TaskCrash } from '@threadwise/pipeline';
import { display } from './display.ts';

export const ERROR_PREFIX = 'error: ';

/** Runs `body` as the whole process. A user's mistake exits with 2 and any other failure with 1. */
export async function asProgram(body: () => Promise<unknown>): Promise<void> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  // Exiting, where a signal would just kill, lets the running task's process be stopped and its scratch removed.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  process.on('exit', display.clear);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit(); // As in `threadwise render ... | head`.
  });
  // Hours of training must not end because nobody reads the progress any more.
  process.stderr.on('error', () => undefined);

  try {
    await body();
  } catch (error) {
    // A system call's error, such as a full disk or a file that may not be read, names its path and its cause.
    const explained =
      isUserError(error) || error instanceof TaskCrash || (error instanceof Error && 'syscall' in error);
    if (!explained) throw error;
    display.print(ERROR_PREFIX + error.message);
    process.exitCode = isUserError(error) ? 2 : 1;
  }
}
