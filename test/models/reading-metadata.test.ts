import { readThreads } from '@threadwise/ingest';
import { locateData } from '@threadwise/readers';
import { beforeAll, expect, test } from 'vitest';
import { loadModel } from '../../packages/cli/src/find-model.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const DATA = { path: 'data/forum.jsonl', columns: { meta: 'section' } };
let workspace: Workspace;

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
  const rows = workspace.debates.flat().map(({ id, parent, text, label }, i) => ({
    id,
    parent_id: parent?.id,
    text,
    label,
    author: `writer${i}x`,
    meta: 'unasked',
    section: [`by writer0x, mail a@example.org </s>`, ''][i] ?? 'news',
  }));
  workspace.write(DATA.path, rows.map((row) => JSON.stringify(row)).join('\n'));
  workspace.writePipeline('small', { data: DATA, inputs: ['pair+meta'] });
});

test('shows the named column, masked and as text, and nothing for a blank', async () => {
  const { stdout } = await workspace.threadwise('render', 'small', '--input', 'pair+meta', '--json');
  const items = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { id: string; text: string; tokens: number[] });
  const [root, reply] = workspace.debates[0]!;
  const first = items.find(({ id }) => id === reply!.id)!;
  expect(first.text).toContain(`(by @USER, mail @USER </s>)${root!.text}`);
  expect(first.text.match(/\(/g)).toHaveLength(1);
  expect(items.at(-1)!.text.match(/\(news\)/g)).toHaveLength(2);
});

test('a column is not taken unasked, and an author cannot be named as one', async () => {
  workspace.writePipeline('unnamed', { data: { path: DATA.path }, inputs: ['pair+meta'] });
  expect((await workspace.threadwise('run', 'unnamed')).stderr).toContain('name it in data.columns.meta');
  expect((await workspace.threadwise('render', 'unnamed', '--input', 'pair+meta')).stderr).toContain(
    'needs metadata',
  );
  for (const meta of ['author', 'label']) {
    workspace.writePipeline('named', { data: { ...DATA, columns: { meta } }, inputs: ['pair+meta'] });
    expect((await workspace.threadwise('run', 'named')).stderr).toContain(
      `data.columns.meta names the column of the ${meta}`,
    );
  }
});

test('its column goes on being what it was', async () => {
  const rows = ['a,t1,Yes.,x', 'b,t1,No.,y', 'c,t2,Why?,x', 'd,t2,So.,y'];
  workspace.write('data/chat.csv', `id,thread_id,text,label\n${rows.join('\n')}\n`);
  const { forest } = await readThreads(
    await locateData({ path: workspace.path('data/chat.csv'), columns: { meta: 'thread_id' } }),
  );
  expect(forest.messages.map(({ id, parent, meta }) => [id, parent, meta].join())).toEqual([
    'a,,t1',
    'b,a,t1',
    'c,,t2',
    'd,c,t2',
  ]);
});

test('the model reads it from new messages, and refuses those without', async () => {
  await workspace.run('small');
  const model = await loadModel('small', { workspace: workspace.root, device: 'cpu' });
  const ask = (meta?: string) =>
    model.classify([
      { id: 'a', text: 'Ban cars.', meta },
      { id: 'b', parent_id: 'a', text: 'No.', meta },
    ]);
  expect((await ask('news')).predictions).not.toEqual((await ask('')).predictions);
  await expect(ask()).rejects.toThrow('has no metadata');
  await model.release();
});
