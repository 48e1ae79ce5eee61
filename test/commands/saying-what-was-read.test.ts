import { expect, test } from 'vitest';
import { createWorkspace } from '../support/workspace.ts';

test('inspect and every run say which column became which field', async () => {
  const workspace = await createWorkspace();
  const column = 'to\u009bxic';
  workspace.write('data/forum.csv', `id,reply_to,body,category,${column}\n1,,A,sport,\n2,1,B,sport,yes`);
  workspace.writePipeline('forum', { data: { path: 'data/forum.csv', columns: { label: column } } });
  const line =
    'Read from data.path: "id" as id, "reply_to" as parent_id, "body" as text, "to\\u009bxic" as label\n';

  expect((await workspace.threadwise('inspect', 'forum')).stdout).toContain(line);
  const { columns } = JSON.parse((await workspace.threadwise('inspect', 'forum', '--json')).stdout) as {
    columns: object[];
  };
  expect(columns).toContainEqual({ table: 'path', field: 'label', column });
  for (const ran of [1, 0]) {
    const { stderr } = await workspace.threadwise('run', 'forum', '--until', 'ingest');
    expect(stderr).toContain(line);
    expect(stderr).toContain(`Tasks run: ${ran}.`);
  }
  const { stdout, stderr } = await workspace.nx('run', 'pipeline:forum:ingest');
  expect((stdout + stderr).replaceAll('\r', '')).toContain(line);
}, 300_000);
