import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { ITEMS } from '@threadwise/contracts';
import { writeDebatesCsv } from '@threadwise/synthetic';
import { readParquet } from '@threadwise/tables';
import { expect, test } from 'vitest';
import { createWorkspace, filesUnder, SMALL_PIPELINE } from '../support/workspace.ts';

test('a run lays out its artifacts, names no author, and is repeated only as far as an edit reaches', async () => {
  const workspace = await createWorkspace();
  const { path, debates } = workspace;
  const pipeline = { inputs: ['tc+u'], data: { ...SMALL_PIPELINE.data, split: { method: 'hashed' } } };
  workspace.writePipeline('small', pipeline);
  expect(await workspace.run('small', '--until', 'featurise')).toEqual([
    'ingest',
    'tokenise/encoder',
    'featurise/tc-u',
  ]);
  expect(await workspace.run('small')).toEqual([
    'train/tc-u/seed-100',
    'predict/tc-u/seed-100',
    'calibrate/tc-u/seed-100',
    'evaluate',
    'report',
  ]);
  expect(readdirSync(path('artifacts/small')).sort().join(' ')).toBe(
    'evaluate featurise history ingest manifest.json report train',
  );

  const manifest = JSON.parse(workspace.read('artifacts/small/manifest.json')) as {
    tasks: { outputs: { name: string; path: string }[] }[];
  };
  const weights = manifest.tasks
    .flatMap(({ outputs }) => outputs)
    .find(({ name }) => name === 'model.safetensors')!;
  expect(path('artifacts/small', weights.path)).toContain(path('.threadwise/blobs'));
  expect(filesUnder(path('artifacts')).filter((file) => file.endsWith('.safetensors'))).toEqual([]);

  const authors = [...new Set(debates.flat().map(({ author }) => author))];
  const namesAuthor = (file: string) => {
    const text = readFileSync(file, 'latin1');
    return authors.some((author) => text.includes(author));
  };
  const everything = ['data', 'artifacts', '.threadwise'].flatMap((folder) => filesUnder(path(folder)));
  expect(everything.filter(namesAuthor)).toEqual([path('data/debates.csv')]);

  const report = workspace.read('artifacts/small/report/index.html');
  workspace.write('artifacts/small/report/index.html', 'x'.repeat(Buffer.byteLength(report)));
  workspace.write('artifacts/small/train/notes.txt', 'mine');
  expect(await workspace.run('small')).toEqual([]);
  expect(workspace.read('artifacts/small/report/index.html')).toBe(report);
  expect(workspace.read('artifacts/small/train/notes.txt')).toBe('mine');

  renameSync(path('data/debates.csv'), path('data/renamed.csv'));
  workspace.writePipeline('other', {
    ...pipeline,
    data: { ...pipeline.data, path: 'data/renamed.csv' },
    device: 'auto',
  });
  expect(await workspace.run('other')).toEqual([]);

  rmSync(path('artifacts/small', weights.path));
  expect(await workspace.run('other')).toEqual([]);

  const [item] = await readParquet(path('artifacts/small/ingest/items.test.parquet'), ITEMS);
  const claim = debates.flat().find(({ id }) => id === item!.message)!;
  claim.label = claim.label === 'support' ? 'counter' : 'support';
  await writeDebatesCsv(path('data/debates.csv'), debates);
  workspace.writePipeline('small', { ...pipeline, seeds: 2 });
  expect(await workspace.run('small', '--until', 'train')).toEqual([
    'ingest',
    'featurise/tc-u',
    'train/tc-u/seed-200',
    'predict/tc-u/seed-200',
    'calibrate/tc-u/seed-200',
  ]);
  expect(existsSync(path('artifacts/small/report'))).toBe(false);
}, 300_000);
