import { pipelineFileSchema } from '@threadwise/contracts';
import type { TaskNode } from '@threadwise/pipeline';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { describeMachine } from '../machine/machine.ts';
import { hasRunInProgress, withShare } from '../machine/shares.ts';
import type { Run } from '../run/run.ts';
import { measureRate } from './rate.ts';

test('no rate is measured beside a run in progress', async () => {
  const [store, warn] = [scratchFolder(), vi.fn()];
  const run = { pipeline: { store }, observer: { warn } } as unknown as Run;
  const need = { heavy: true, bytes: 1, device: 'cpu' } as const;
  const machine = await describeMachine(pipelineFileSchema.parse({ data: { path: 'x' } }).machine, need);
  expect(await hasRunInProgress(store)).toBe(false);
  const measure = () => measureRate(run, {} as Run, {} as TaskNode, new Map());
  expect(await withShare(store, machine, need, measure, vi.fn())).toBeUndefined();
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('A run is in progress'));
  expect(await hasRunInProgress(store)).toBe(false);
});
