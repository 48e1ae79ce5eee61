import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import type * as Library from '@threadwise/cli';
import { loadBuilt } from '../../scripts/build.js';
import { createWorkspace } from '../support/workspace.ts';

test('each stage of the library makes what the store lacks up to itself', async () => {
  // Tasks run from their bundles, which only the built library can find.
  const { ingest, featurise, train, evaluate, report } = (await loadBuilt('index.js')) as typeof Library;
  const workspace = await createWorkspace({ threads: 20 });
  workspace.writePipeline('forum', { maxTokens: 32 });
  const options = { workspace: workspace.root, onWarning: () => undefined };

  for (const [stage, run] of Object.entries({ ingest, featurise, train, evaluate, report })) {
    const ran = (await run('forum', options)).tasks.filter(({ state }) => state === 'ran');
    expect(new Set(ran.map((task) => task.stage))).toEqual(new Set([stage]));
  }
  const { artifacts, tasks, results, report: page } = await report('forum', options);
  expect(new Set(tasks.map(({ state }) => state))).toEqual(new Set(['cached']));
  expect(results).toEqual(await workspace.results('forum'));
  expect([artifacts, existsSync(page)]).toEqual([workspace.path('artifacts/forum'), true]);
});
