import { rmSync } from 'node:fs';

const pending = new Set<() => void>();

/** The latest first, so that a task is killed before its folder is removed. */
function cleanUp(): void {
  for (const action of [...pending].reverse()) action();
}

/** Has `action` run if the process exits before the returned function is called. All share one listener. */
export function onExit(action: () => void): () => void {
  if (pending.size === 0) process.prependListener('exit', cleanUp);
  pending.add(action);
  return () => {
    pending.delete(action);
    if (pending.size === 0) process.off('exit', cleanUp);
  };
}

/** Runs `work`, then removes the file or folder at `path`: also if `work` fails, or the process exits meanwhile. */
export async function removeAfter<T>(path: string, work: () => Promise<T>): Promise<T> {
  const remove = () => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  const forget = onExit(remove);
  try {
    return await work();
  } finally {
    forget();
    remove();
  }
}
