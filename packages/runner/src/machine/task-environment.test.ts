import { execFileSync } from 'node:child_process';
import { afterEach, expect, test, vi } from 'vitest';
import { totalMemory } from './memory.ts';
import { taskEnvironment } from './task-environment.ts';

afterEach(() => vi.unstubAllEnvs());

function heapLimit(userOptions: string): number {
  vi.stubEnv('NODE_OPTIONS', userOptions);
  const args = ['-p', 'v8.getHeapStatistics().heap_size_limit'];
  return Number(execFileSync(process.execPath, args, { env: taskEnvironment(), encoding: 'utf8' }));
}

test("a task's heap may fill the machine, unless the user limits it", () => {
  expect(heapLimit('')).toBeGreaterThan(totalMemory());
  expect(heapLimit('--max-old-space-size=100')).toBeLessThan(500e6);
});
