import { constants } from 'node:os';
import { inspect } from 'node:util';
import { isUserError } from '@threadwise/contracts';
import { isExplained, requestStop, Stopped, stopping, woundUp } from '@threadwise/runner';
import { display } from './display.ts';

export const ERROR_PREFIX = 'error: ';

/** One Ctrl-C can arrive twice: from the terminal, and passed on by npm. */
const ECHO_MS = 500;

/** Runs `body` as the whole process. A user's mistake exits with 2 and any other failure with 1. */
export async function asProgram(body: () => Promise<unknown>): Promise<void> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  stopOnSignals();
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
    if (error instanceof Stopped) return;
    display.clear();
    if (!isExplained(error)) {
      // Node would print it as it is, and its message may quote a file.
      display.print(inspect(error));
      process.exit(1);
    }
    display.print(ERROR_PREFIX + error.message);
    process.exitCode = isUserError(error) ? 2 : 1;
  }
}

/** Running tasks may save first. Exiting, where a signal would just kill, also removes their scratch and locks. */
function stopOnSignals(): void {
  const exit = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);
  let stoppedAt = Infinity;
  stopping.addEventListener('abort', () => {
    stoppedAt = performance.now();
    void woundUp().then(() => exit((stopping.reason as Stopped).signal));
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (signal === 'SIGINT' && performance.now() - stoppedAt > ECHO_MS) exit(signal);
      requestStop(signal);
    });
  }
}
