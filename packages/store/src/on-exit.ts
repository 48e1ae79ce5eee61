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
