import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blobPath, produce, readRecord } from '@threadwise/store';
import { expect, test } from 'vitest';
import { taggedTable, taggedTexts } from '../support/label-sets.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { jsonOf } from '../support/sharing.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const TEXTS = taggedTexts(40);
const MTL = { systems: [{ name: 'mtl', model: 'mtl' }], crossValidation: { folds: 2 } };
const PREDICT = ['predict', 'tagged', 'data/tagged.csv'];

async function teammates(settings: object) {
  const remote = scratchFolder();
  const [first, second] = [await createWorkspace(), await createWorkspace()];
  for (const workspace of [first, second]) {
    workspace.write('data/tagged.csv', taggedTable(TEXTS));
    const data = { path: 'data/tagged.csv', synthetic: true };
    workspace.writePipeline('tagged', { data, inputs: [], remote, ...settings });
  }
  return [first, second] as const;
}

/** Changes the lowest bit of one stored number, as another CPU might. */
async function roundDifferently(workspace: Workspace, task: string): Promise<void> {
  const store = workspace.path('.threadwise');
  const { tasks } = JSON.parse(workspace.read('artifacts/tagged/manifest.json')) as {
    tasks: { id: string; key: string }[];
  };
  const record = (await readRecord(store, tasks.find(({ id }) => id === task)!.key))!;
  const bytes = readFileSync(blobPath(store, record.outputs[0]!.digest));
  const middle = 8 * Math.floor(bytes.length / 16);
  bytes[middle] = bytes[middle]! ^ 1;
  await produce(store, record.ingredients, (out) => {
    writeFileSync(join(out, 'vectors.arrow'), bytes);
    return Promise.resolve(record);
  });
}

test('a teammate whose vectors round differently is told to run again, and can then predict', async () => {
  const [first, second] = await teammates(MTL);
  await first.run('tagged', '--until', 'evaluate');
  await roundDifferently(first, 'embed/mtl/development');
  expect(await first.run('tagged', '--until', 'evaluate')).toContain('cross-validate/mtl');
  await jsonOf(first, 'push', 'tagged');

  expect(await second.run('tagged', '--until', 'evaluate')).not.toContain('cross-validate/mtl');
  const { stderr } = await second.threadwise('pull', 'tagged', '--weights');
  expect(stderr).toMatch(/round differently.*`threadwise run tagged`/s);
  await second.run('tagged', '--until', 'evaluate');
  expect((await second.threadwise(...PREDICT)).code).toBe(0);
}, 300_000);

test("the last run's weights are pulled after an edit, and a remote that lacks them is named", async () => {
  const data = { path: 'data/tagged.csv', synthetic: true, split: { method: 'stratified' } };
  const [first, second] = await teammates({ data, inputs: ['single'] });
  await first.run('tagged', '--until', 'evaluate');
  await jsonOf(first, 'push', 'tagged', '--no-weights');
  await second.run('tagged', '--until', 'evaluate');
  expect((await second.threadwise('pull', 'tagged', '--weights')).stderr).toContain('without --no-weights');

  second.write('data/tagged.csv', taggedTable(TEXTS.slice(4)));
  expect((await second.threadwise('pull', 'tagged', '--weights')).stderr).toContain('without --no-weights');

  await jsonOf(first, 'push', 'tagged');
  first.write('data/tagged.csv', taggedTable(TEXTS.slice(4)));
  expect((await second.threadwise('pull', 'tagged', '--weights')).stderr).not.toContain('--no-weights');
  const [theirs, mine] = [await first.threadwise(...PREDICT), await second.threadwise(...PREDICT)];
  expect([mine.code, mine.stdout]).toEqual([0, theirs.stdout]);
}, 300_000);
