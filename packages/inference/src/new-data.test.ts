import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch-folder.ts';
import { readNewData, settingsToKeep } from './new-data.ts';

const KEPT = settingsToKeep({
  path: '/data/forum.csv',
  labels: '/data/labels.csv',
  format: 'table',
  columns: { text: 'cooked', label: 'verdict', split: 'fold', post_id: 'story' },
  html: true,
  maskNames: true,
  targets: 'all',
  split: { seed: 3 },
});

async function texts(content: string, { own = false, unlabelled = false } = {}) {
  const path = join(scratchFolder(), 'new.csv');
  writeFileSync(path, content);
  const model = { description: { data: KEPT }, trainingData: null };
  const { threads } = await readNewData(model, own ? { path } : path, { unlabelled });
  const { items, messages } = threads.forest;
  return items.map(({ message }) => messages.find(({ id }) => id === message)!.text);
}

test('a model keeps no path, and nothing of the splits', () => {
  expect(JSON.parse(JSON.stringify(KEPT))).toEqual({
    format: 'table',
    columns: { text: 'cooked', label: 'verdict' },
    html: true,
    maskNames: true,
    targets: 'all',
  });
});

test('the next export is read and masked as the training data was, though it has no labels', async () => {
  const content = 'id,parent_id,author,cooked\n1,,zoe_k,<p>a &amp; b</p>\n2,1,bo_r,<b>no</b> zoe_k\n';
  expect(await texts(content)).toEqual(['a & b', 'no @USER']);
});

test('unlabelled finds the labels where the training data had them', async () => {
  expect(await texts('id,cooked,verdict\n1,a,yes\n2,b,\n', { unlabelled: true })).toEqual(['b']);
});

test("another layout is refused with the way out, and its own settings keep the model's masking", async () => {
  const content = 'id,author,text\n1,zoe_k,<b>zoe_k\n';
  await expect(texts(content)).rejects.toThrow(/cooked[^]*settings of the model's training data/);
  expect(await texts(content, { own: true })).toEqual(['<b>@USER']);
});

test('the training file is read without the files of the other splits', async () => {
  const [path, testPath] = ['train.csv', 'test.csv'].map((name) => join(scratchFolder(), name)) as [
    string,
    string,
  ];
  writeFileSync(path, 'id,text\n1,a\n');
  writeFileSync(testPath, 'id,text\n2,b\n');
  const model = { description: { data: { targets: 'all' as const } }, trainingData: { path, testPath } };
  expect((await readNewData(model, path, {})).files).toEqual([path]);
});
