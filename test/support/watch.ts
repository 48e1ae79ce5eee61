import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished, vi } from 'vitest';

export const PATIENTLY = { timeout: 200_000, interval: 50 };

/** Follows a command that is still running. */
export function watch(child: ChildProcess) {
  let written = '';
  for (const stream of [child.stdout!, child.stderr!])
    stream.on('data', (chunk) => (written += String(chunk)));
  onTestFinished(() => void child.kill());
  const output = () => stripVTControlCharacters(written);
  const code = once(child, 'close').then(([code]) => code as number | null);
  let over = false;
  void code.then(() => (over = true));
  return {
    child,
    output,
    code,
    says: (pattern: RegExp) =>
      vi.waitUntil(() => {
        const match = pattern.exec(output());
        if (!match && over) throw new Error(`The command ended without ${String(pattern)}:\n${output()}`);
        return match;
      }, PATIENTLY),
  };
}
