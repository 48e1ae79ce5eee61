import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

const TURNED = 'a\u202eb\u009b';

test('no command prints a direction override or a control character, and JSON keeps its value', async () => {
  const workspace = await createWorkspace({ threads: 1 });
  const rows = Array.from({ length: 90 }, (_, id) => `${id}${TURNED},${TURNED} ${id},${TURNED}${id % 2}`);
  workspace.write('data/turned.csv', ['id,text,label', ...rows].join('\n'));
  workspace.write('data/wrong.csv', `id,${TURNED}\n1,2`);
  const systems = [{ name: TURNED, model: 'ngram' }];
  workspace.writePipeline('turned', { data: { path: 'data/turned.csv' }, inputs: [], systems });
  for (const command of [
    'run turned',
    'inspect turned',
    'inspect data/wrong.csv',
    'render turned --limit 1',
    `render turned --input ${TURNED}`,
  ]) {
    const { stdout, stderr } = await workspace.threadwise(...command.split(' '));
    expect(stdout + stderr, command).toContain(String.raw`a\u202eb\u009b`);
    expect(stdout + stderr, command).not.toMatch(/[\u202e\u009b]/);
  }
  const { stdout } = await workspace.threadwise('render', 'turned', '--limit', '1', '--json');
  expect(stdout).not.toContain('\u202e');
  expect((JSON.parse(stdout) as { id: string }).id).toContain(TURNED);
});
