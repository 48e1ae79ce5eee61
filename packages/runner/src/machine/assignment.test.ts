import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskNode } from '@threadwise/pipeline';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import type { Job } from '../run/bind.ts';
import type { Run } from '../run/run.ts';
import { digestSourceFiles } from '../run/source-digests.ts';
import { assign, type Assignment, carryOut } from './assignment.ts';
import { Stopped } from './stopping.ts';
import { runInProcess } from './task-process.ts';

vi.mock('./task-process.ts');

test.each([
  ['trial', 'encoder', 'Lower train.tokenBudget, or use a smaller encoder.'],
  ['predict', 'encoder', 'Free some, or use a smaller encoder.'],
  ['refit', 'logistic', 'Free some, or use less data.'],
  ['ingest', undefined, 'Free some, or use less data.'],
] as const)(
  'a %s task of the model %s has a remedy for want of memory that applies to it',
  (kind, model, remedy) => {
    const tasks = new Proxy({}, { get: () => ({ file: 'task.js' }) });
    const run = { pipeline: { store: 'store' }, programs: { folder: 'dist', tasks } } as Run;
    const node = { id: kind, kind, settings: { model } } as TaskNode;
    const job = { ingredients: { kind, code: '', settings: {}, inputs: {} } } as Job;
    expect(assign(run, node, job).remedy).toBe(remedy);
  },
);

test.each([
  ['never', 'Stopped by', { started: true, kept: true }],
  ['before', 'changed during the run', { started: false, kept: false }],
  ['during', 'changed during the run', { started: true, kept: false }],
])('the checkpoint of a stopped run, if a source changes: %s', async (when, message, expected) => {
  const store = scratchFolder();
  const [path, file] = [join(store, 'weights'), join(store, 'checkpoint')];
  for (const name of [path, file]) writeFileSync(name, 'old');
  const files = await digestSourceFiles(store, [{ path, source: 'encoder' }]);
  const job = { ingredients: { kind: 'train', code: '', settings: {}, inputs: {} }, inputs: {}, files };
  if (when === 'before') writeFileSync(path, 'new');
  let started = false;
  vi.mocked(runInProcess).mockImplementation(() => {
    started = true;
    if (when === 'during') writeFileSync(path, 'new');
    return Promise.reject(new Stopped('SIGINT'));
  });
  const assignment = { store, job, checkpoint: { file, everySeconds: 60 } } as Assignment;
  await expect(carryOut(assignment, { progress: vi.fn(), log: vi.fn() })).rejects.toThrow(message);
  expect({ started, kept: existsSync(file) }).toEqual(expected);
});
