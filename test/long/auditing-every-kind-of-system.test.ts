import type { Diff, Suspect } from '@threadwise/cli';
import { expect, test } from 'vitest';
import { electionLayout, taggedTable, taggedTexts } from '../support/label-sets.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

async function audited(workspace: Workspace, ...args: string[]) {
  const { code, stdout, stderr } = await workspace.threadwise('audit', ...args, '--json');
  expect(code, stderr).toBe(0);
  return { stderr, found: (stdout.match(/.+/g) ?? []).map((line) => JSON.parse(line) as Suspect) };
}

test("a combined system is judged by folds of its members, with the settings that the encoder's search chose", async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('small', {
    systems: [{ name: 'all', combine: ['pair', 'structure', 'ngram'] }],
    search: { grid: { learningRate: [1e-4, 1e-3] } },
    ngram: true,
    structure: true,
  });
  await workspace.run('small');

  const { found, stderr } = await audited(workspace, 'small', '--system', 'all');
  expect(new Set(found.map(({ split }) => split))).toContain('train');
  expect(stderr.match(/Running fold/g)).toHaveLength(5);
  const again = await audited(workspace, 'small', '--system', 'all');
  expect(again.found).toEqual(found);
  expect(again.stderr).not.toContain('Running');
  expect(await workspace.run('small')).toEqual([]);
});

test('a label set in a table without ids is found by its row, and corrected', async () => {
  const workspace = await createWorkspace({ threads: 1 });
  const texts = taggedTexts(120).map((one, i) => (i === 5 ? { ...one, tags: [1, 2] } : one));
  workspace.write('data/tagged.csv', taggedTable(texts).replace(/^\w+,/gm, ''));
  const write = (data: object) =>
    workspace.writePipeline('tagged', {
      data: { path: 'data/tagged.csv', scoreOn: 'all', ...data },
      inputs: [],
      systems: [{ name: 'words', model: 'logistic' }],
    });
  write({});
  await workspace.run('tagged');

  const [worst] = (await audited(workspace, 'tagged')).found;
  expect(worst).toMatchObject({ row: 7, label: '["tag 1","tag 2"]', suggested: '["tag 0"]' });
  workspace.write('data/mended.csv', `key,corrected\nid:${worst!.id},Tag 0\n`);
  write({ corrections: 'data/mended.csv' });
  await workspace.run('tagged');
  const diff = JSON.parse((await workspace.threadwise('diff', 'tagged', '--json')).stdout) as Diff;
  expect(diff).toMatchObject({ metric: 'jss', data: { relabelled: { train: 1 } }, advised: 0 });
});

test('subsets are audited one at a time, and compared by their mean', async () => {
  const workspace = await createWorkspace({ threads: 1 });
  const write = (c: number) =>
    workspace.writePipeline('votes', {
      data: { path: 'data/all_data_tweet_text.csv', scoreOn: 'all' },
      subsets: ['DT_HC', 'DT_TC'],
      inputs: [],
      systems: [{ name: 'words', model: 'logistic', grid: { c: [c] } }],
    });
  workspace.write('data/all_data_tweet_text.csv', electionLayout(80));
  for (const c of [1e-4, 10]) {
    write(c);
    await workspace.run('votes');
  }

  expect((await workspace.threadwise('audit', 'votes')).stderr).toContain('--subset: DT_HC, DT_TC');
  await audited(workspace, 'votes', '--subset', 'DT_TC');
  const { best } = JSON.parse((await workspace.threadwise('diff', 'votes', '--json')).stdout) as Diff;
  expect(best!.after).toBeCloseTo((await workspace.results('votes')).systems.at(-1)!.score.mean, 10);
});
