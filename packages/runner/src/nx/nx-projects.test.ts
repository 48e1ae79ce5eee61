import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import type { Programs } from '../programs.ts';
import { nxProjects } from './nx-projects.ts';

const tasks = new Proxy({}, { get: (_, name) => ({ digest: name }) });

test.each([
  ['part-1.csv', true],
  ['part-*.csv', true],
  ['part-[12].csv', true],
  ['part-{1,2}.csv', true],
  ['part-@(1|2).csv', true],
  ['absent.csv', false],
])('whether a pipeline over %s gets its tasks: %s', (path, expected) => {
  const root = scratchFolder();
  mkdirSync(join(root, 'pipelines'));
  writeFileSync(join(root, 'part-1.csv'), '');
  writeFileSync(join(root, 'pipelines', 'forum.yaml'), JSON.stringify({ data: { path } }));
  const projects = nxProjects(root, 'forum', { folder: root, tasks } as Programs);
  expect(Object.values(projects).some(({ name }) => name === 'forum/ingest')).toBe(expected);
});
