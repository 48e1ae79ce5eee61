import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { protectInputs } from './protect-inputs.ts';

test.each([
  ['a glob', '*.csv', undefined],
  ['a folder', '.', undefined],
  ['a glob, whose labels are gone', '*.csv', 'gone.csv'],
])('training data named by %s is not written over, but an earlier output is', async (_, path, labels) => {
  const folder = scratchFolder();
  for (const name of ['train.csv', 'test.csv', 'out.txt']) writeFileSync(join(folder, name), 'text\nA');
  const data = { path: join(folder, path), labels: labels && join(folder, labels) };
  const writing = (name: string) => protectInputs([join(folder, name)], [], data);
  await expect(writing('test.csv')).rejects.toThrow("test.csv is the model's training data");
  await expect(writing('out.txt')).resolves.toBeUndefined();
});
