import { Worker } from 'node:worker_threads';

const WATCH_MS = 250;

/** Windows leaves a process the id of its dead parent, so that is asked for too. */
const WATCH = `
  const parent = require('node:worker_threads').workerData;
  setInterval(() => {
    try {
      if (process.ppid === parent && process.kill(parent, 0)) return;
    } catch {}
    process.kill(process.pid, 'SIGKILL');
  }, ${WATCH_MS});
`;

/**
 * Kills this process once its parent is gone, since nothing would take its outputs. A thread keeps the watch: a fit,
 * or a call of ONNX Runtime, blocks the event loop.
 */
export function endWithParent(parent: number): void {
  // Without a limit the thread reserves hundreds of megabytes of addresses, which `ulimit -v` counts.
  const resourceLimits = { codeRangeSizeMb: 8 };
  new Worker(WATCH, { eval: true, workerData: parent, execArgv: [], env: {}, resourceLimits }).unref();
}

/** Calls `action` once the process is gone. */
export function whenGone(pid: number, action: () => void): void {
  const timer = setInterval(() => {
    if (isAlive(pid)) return;
    clearInterval(timer);
    action();
  }, WATCH_MS).unref();
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
