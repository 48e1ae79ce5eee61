import { rmSync } from 'node:fs';
import { ITEMS, SPLITS } from '@threadwise/contracts';
import type { Plan } from '@threadwise/runner';
import { readParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { electionLayout } from '../support/label-sets.ts';
import { resultBytes } from '../support/results.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { createWorkspace, SMALL_PIPELINE } from '../support/workspace.ts';

const NOTICE = /(\d+) items changed split \(.*?\), so the scores are not comparable .* To keep splits put/;

async function setUp() {
  const workspace = await createWorkspace();
  const pipeline = (seed: number) => ({
    data: {
      ...SMALL_PIPELINE.data,
      split: { method: 'hashed', shares: { train: 2, validation: 1, test: 1 }, seed },
    },
    inputs: [],
    ngram: true,
  });
  return {
    ...workspace,
    pipeline,
    reseed: (seed: number) => workspace.writePipeline('small', pipeline(seed)),
    /** The count in the report's header, which stands above the answer. */
    reported: () =>
      NOTICE.exec(
        /<header>.*?<\/header>/s.exec(workspace.read('artifacts/small/report/index.html'))![0],
      )?.[1],
    places: async () => {
      const places = new Map<string, string>();
      for (const split of SPLITS) {
        const file = workspace.path(`artifacts/small/ingest/items.${split}.parquet`);
        for (const { id } of await readParquet(file, ITEMS)) places.set(id, split);
      }
      return places;
    },
  };
}

const moved = (before: Map<string, string>, after: Map<string, string>) =>
  String([...after].filter(([id, split]) => before.get(id) !== split).length);

test('the run and the report say that items changed split, until an edit to the data moves none', async () => {
  const workspace = await setUp();
  const { threadwise, reseed, reported, places } = workspace;
  reseed(0);
  await workspace.run('small');
  expect(reported()).toBeUndefined();
  const before = await places();

  reseed(1);
  // A run that gives no scores is not the one to compare with.
  await workspace.run('small', '--until', 'featurise');
  const count = moved(before, await places());
  const { code, stdout, stderr } = await workspace.nx('run', 'pipeline:small');
  expect(code, stdout + stderr).toBe(0);
  expect(NOTICE.exec(stdout + stderr)?.[1]).toBe(count);
  expect(reported()).toBe(count);

  workspace.writePipeline('fresh', { ...workspace.pipeline(1), store: scratchFolder() });
  await workspace.run('fresh');
  const [bytes, fresh] = [resultBytes(workspace, 'small'), resultBytes(workspace, 'fresh')];
  expect(Object.keys({ ...bytes, ...fresh }).filter((file) => bytes[file] !== fresh[file])).toEqual([
    'report/index.html',
  ]);

  // gc takes the splits from before the move, and must leave the report.
  expect((await threadwise('gc', '--delete')).code).toBe(0);
  const { tasks } = JSON.parse((await threadwise('plan', 'small', '--json')).stdout) as Plan;
  expect(tasks.filter(({ state }) => state !== 'cached')).toEqual([]);
  expect(await workspace.run('small')).toEqual([]);
  expect(reported()).toBe(count);

  workspace.write('data/debates.csv', workspace.read('data/debates.csv').replace(/,support\b/, ',counter'));
  const relabelled = await threadwise('run', 'small');
  expect(relabelled.code).toBe(0);
  expect(relabelled.stderr).not.toContain('changed split');
  expect(reported()).toBeUndefined();
}, 600_000);

test('without the old record, moves are found from the artifacts, if those are whole', async () => {
  const workspace = await setUp();
  const { threadwise, reseed, reported, places, path, write } = workspace;
  reseed(0);
  await workspace.run('small');
  const before = await places();

  reseed(1);
  rmSync(path('.threadwise'), { recursive: true });
  const { stderr } = await threadwise('run', 'small');
  const count = moved(before, await places());
  expect(NOTICE.exec(stderr.slice(0, stderr.indexOf('train/')))?.[1]).toBe(count);
  expect(reported()).toBe(count);

  reseed(2);
  rmSync(path('.threadwise'), { recursive: true });
  write('artifacts/small/ingest/items.test.parquet', 'damaged');
  await workspace.run('small');
  expect(reported()).toBeUndefined();
}, 600_000);

test("a subset's page tells of its own moves, and the main page of all", async () => {
  const workspace = await createWorkspace();
  const { write, writePipeline, read } = workspace;
  write('data/tweets.csv', electionLayout(60));
  const runWith = (seed: number) => {
    const data = { path: 'data/tweets.csv', format: 'etc', split: { method: 'stratified', seed } };
    writePipeline('small', { data, subsets: ['DT_HC', 'HC_BS'], inputs: [], ngram: true });
    return workspace.run('small');
  };
  const named = (folder: string) => {
    const [notice] = NOTICE.exec(read(`artifacts/small/report/${folder}/index.html`))!;
    return [...new Set(notice.match(/DT_HC|HC_BS/g))];
  };
  await runWith(0);
  await runWith(1);
  expect(named('.')).toEqual(['DT_HC', 'HC_BS']);
  expect(named('subsets/subset-2-hc-bs')).toEqual(['HC_BS']);
  expect(await runWith(1)).toEqual([]);
}, 600_000);
