import { loadPipeline } from '@threadwise/pipeline';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

test('an error names the flag that mends it, and init then fits its draft to the data', async () => {
  const workspace = await createWorkspace({ threads: 60 });
  workspace.write('data/odd.csv', workspace.read('data/debates.csv').replace('text,label', 'words,side'));
  const init = (...flags: string[]) =>
    workspace.threadwise('init', '.', '--data', 'data/odd.csv', '--encoder', 'encoder', ...flags);

  expect(await init()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--column text=<name>') as string,
  });
  workspace.write(
    'pipelines/odd.yaml',
    workspace.read('pipelines/odd.yaml').replace(/^data:\n/m, '$&  columns: { text: words }\n'),
  );
  expect((await init('--column', 'label=side', '--set', 'maskNames=true')).code).toBe(0);

  expect(loadPipeline(workspace.root, 'odd')).toMatchObject({
    data: { columns: { text: 'words', label: 'side' }, maskNames: true, split: { method: 'hashed' } },
    inputs: ['single', 'pair', 'near'],
  });
  expect((await init()).stderr).toContain('exists already');
  expect((await workspace.threadwise('inspect', 'odd', '--column', 'txt=words')).stderr).toContain(
    'Did you mean "text"',
  );
});

test("predict reads another layout by flags, and lists none but the user's rows", async () => {
  const workspace = await createWorkspace();
  workspace.write('pipelines/quick.yaml', 'data: { path: data/debates.csv }\ninputs: []\nstructure: false\n');
  await workspace.run('quick', '--until', 'evaluate');
  workspace.write('data/new.csv', 'key,claim,answer,words\nq1,Ban cars.,Why?,For the air.\n');
  const columns = ['id=key', 'context=claim', 'context=answer', 'text=words'].flatMap((pair) => [
    '--column',
    pair,
  ]);

  const { stdout, stderr } = await workspace.threadwise('predict', 'quick', 'data/new.csv', ...columns);
  expect(stdout.match(/^\w+/gm)).toEqual(['id', 'q1']);
  expect(stderr).not.toContain('No prediction');
});
