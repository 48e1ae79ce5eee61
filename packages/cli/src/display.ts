import type { Progress } from '@threadwise/contracts';
import type { Observer } from '@threadwise/pipeline';

const SPARSE_MS = 10_000;
const ERASE_LINE = '\r\x1b[K';

export interface Display extends Observer {
  print: (line: string) => void;
  /** Takes the progress line off a terminal, before something else is written there. */
  clear: () => void;
}

interface Screen {
  write: (text: string) => unknown;
  isTTY?: boolean;
  columns?: number;
}

/** On a terminal, progress is one line that is written over. Elsewhere it is a line every ten seconds. */
export function createDisplay(screen: Screen, now: () => number = Date.now): Display {
  let open = false;
  let last = { id: '', time: 0 };
  const clear = () => {
    if (open) screen.write(ERASE_LINE);
    open = false;
  };
  const print = (line: string) => {
    clear();
    screen.write(`${line}\n`);
  };
  return {
    clear,
    print,
    started: (id) => print(`Running ${id}`),
    log: (_id, message) => print(`  ${message}`),
    warn: (message) => print(`warning: ${message}`),
    progress(id, progress) {
      const line = `  ${describeProgress(progress)}`;
      if (screen.isTTY) {
        // A line that wrapped could not be erased. Some terminals give their width as 0.
        screen.write(ERASE_LINE + (screen.columns ? line.slice(0, screen.columns - 1) : line));
        open = true;
      } else if (id !== last.id || now() - last.time >= SPARSE_MS) {
        print(line);
        last = { id, time: now() };
      }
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
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
  return [
    activity,
    unit === 'byte' ? `${megabytes(done)}/${megabytes(total)} MB` : `${unit} ${done}/${total}`,
    loss !== undefined && `loss ${loss.toFixed(3)}`,
    tokensPerSecond !== undefined && `${Math.round(tokensPerSecond)} tokens/s`,
    secondsLeft !== undefined && `${duration(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(', ');
}

function duration(seconds: number): string {
  const [whole, minutes] = [Math.round(seconds), Math.round(seconds / 60)];
  if (whole < 120) return `${whole} s`;
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
