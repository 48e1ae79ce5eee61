import { constants } from 'node:os';
import { isUserError } from '@threadwise/contracts';
import { isExplained, requestStop, Stopped, stopping, woundUp } from '@threadwise/pipeline';
import { display } from './display.ts';
import { printable } from './output.ts';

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
    if (!isExplained(error)) throw error;
    display.clear();
    const { message } = error;
    const isMistake = isUserError(error);
    // A parser's own message may quote a file's bytes as they are.
    display.print(ERROR_PREFIX + (isMistake ? message.split(/\r?\n/).map(printable).join('\n') : message));
    process.exitCode = isMistake ? 2 : 1;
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
