import { once } from 'node:events';
import type { Progress } from '@threadwise/contracts';
import type { Observer } from '@threadwise/runner';
import { visible } from '@threadwise/texts';
import { describeBytes, describeSeconds } from './quantities.ts';

const SPARSE_MS = 10_000;
const ERASE_LINE = '\r\x1b[K';
const LINE_UP = '\x1b[A';

export interface Display extends Observer {
  print: (line: string) => void;
  /** Takes the progress lines off a terminal, before something else is written there. */
  clear: () => void;
}

interface Screen {
  write: (text: string) => unknown;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
}

/** Every line that a command writes goes through this, so no text can act on a terminal. JSON keeps its value. */
export function inert(lines: string): string {
  return lines.split(/\r?\n/).map(visible).join('\n');
}

/** On a terminal, each running task has a line that is written over. Elsewhere it gets a line every ten seconds. */
export function createDisplay(screen: Screen, now: () => number = Date.now): Display {
  const running = new Map<string, { line: string; time: number }>();
  let drawn = 0;
  const erase = () => (drawn === 0 ? '' : ERASE_LINE + `${LINE_UP}${ERASE_LINE}`.repeat(drawn - 1));
  const redraw = (above = '') => {
    // Lines that wrapped or scrolled away could not be erased. Some terminals give their size as 0.
    const lines = (screen.isTTY ? [...running.values()] : [])
      .slice(0, screen.rows ? screen.rows - 1 : undefined)
      .map(({ line }) => (screen.columns ? line.slice(0, screen.columns - 1) : line));
    const text = erase() + above + lines.join('\n');
    drawn = lines.length;
    if (text) screen.write(text);
  };
  const print = (line: string) => redraw(`${inert(line)}\n`);
  return {
    print,
    clear() {
      running.clear();
      redraw();
    },
    started: (id) => print(`Running ${id}`),
    ended(id) {
      running.delete(id);
      redraw();
    },
    log: (id, message) => print(`  ${id}: ${message}`),
    warn: (message) => print(`warning: ${message}`),
    progress(id, progress) {
      if (!screen.isTTY && now() - (running.get(id)?.time ?? -Infinity) < SPARSE_MS) return;
      const line = visible(`  ${id}: ${describeProgress(progress)}`);
      running.set(id, { line, time: now() });
      if (screen.isTTY) redraw();
      else print(line);
    },
  };
}

export const display = createDisplay(process.stderr);

function describeProgress({
  activity,
  unit,
  done,
  total,
  loss,
  tokensPerSecond,
  secondsLeft,
}: Progress): string {
  return [
    activity,
    unit === 'byte' ? `${describeBytes(done)} of ${describeBytes(total)}` : `${unit} ${done}/${total}`,
    loss !== undefined && `loss ${loss.toFixed(3)}`,
    tokensPerSecond !== undefined && `${Math.round(tokensPerSecond)} tokens/s`,
    secondsLeft !== undefined && `${describeSeconds(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Writes a result to standard output, no faster than it is read. */
export async function printResult(text: string): Promise<void> {
  display.clear();
  if (!process.stdout.write(`${inert(text)}\n`)) await once(process.stdout, 'drain');
}

/** A user's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return visible(text.replaceAll('\n', '\\n'));
}
