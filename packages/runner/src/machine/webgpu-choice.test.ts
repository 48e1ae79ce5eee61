import { expect, test } from 'vitest';
import { judgeWebgpu } from './webgpu-choice.ts';

const cpu = { seconds: 1, cpuSeconds: 4, losses: [1.1, 1.0] };

test.each([
  [{ seconds: 0.25, cpuSeconds: 0.3 }, true, /4\.0 times as fast/],
  [{ seconds: 0.8, cpuSeconds: 0.3 }, false, /1\.3 times as fast/],
  // The CPU's turn fell on a busy spell.
  [{ seconds: 0.25, cpuSeconds: 5 }, false, /software adapter/],
  [{ seconds: 0.25, cpuSeconds: 0.3, losses: [1.1, 1.2] }, false, /losses differ/],
  [{ seconds: 0.25, cpuSeconds: 0.3, losses: [1.1, NaN] }, false, /losses differ/],
])('WebGPU with the timing %j is taken: %s', (timing, faster, reason) => {
  const verdict = judgeWebgpu({ cpu, webgpu: { ...cpu, ...timing } });
  expect(verdict.faster).toBe(faster);
  expect(verdict.reason).toMatch(reason);
});
