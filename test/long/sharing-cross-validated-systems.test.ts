import { rmSync, writeFileSync } from 'node:fs';
import type { Plan, Pulled, StoreGarbage } from '@threadwise/runner';
import { dump } from 'npyjs';
import { expect, test } from 'vitest';
import { taggedTable, taggedTexts } from '../support/label-sets.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { blobOf, heldIn, jsonOf, outputsOf } from '../support/sharing.ts';
import { createWorkspace } from '../support/workspace.ts';

const TEXTS = taggedTexts(60);
const PIPELINE = {
  data: { path: 'data/tagged.csv', synthetic: true },
  inputs: [],
  systems: [
    { name: 'fasttext', model: 'fasttext', grid: { dimension: [10], wordNgrams: [2] } },
    { name: 'frozen', model: 'mtl', head: 'powerset' },
    { name: 'mine', model: 'mtl', vectors: { path: 'data/vectors.npy', ids: 'data/tagged.csv' } },
  ],
  crossValidation: { folds: 2 },
  resamples: { rounds: 2, systems: ['frozen'] },
};

async function taggedWorkspace() {
  const workspace = await createWorkspace();
  workspace.write('data/tagged.csv', taggedTable(TEXTS));
  const vectors = TEXTS.flatMap(({ tags }) => [0, 1, 2].map((tag) => (tags.includes(tag) ? 5 : -5)));
  writeFileSync(
    workspace.path('data/vectors.npy'),
    new Uint8Array(dump(Float32Array.from(vectors), [TEXTS.length, 3])),
  );
  workspace.writePipeline('tagged', PIPELINE);
  return workspace;
}

test('results made through Nx are shared without texts or vectors, and what is lost is made again', async () => {
  const [first, second, remote] = [await taggedWorkspace(), await taggedWorkspace(), scratchFolder()];
  const { code, stdout } = await first.nx('run', 'pipeline:tagged');
  expect(code, stdout).toBe(0);
  expect((await first.results('tagged')).systems.at(-1)).toMatchObject({ name: 'mine', jss: { mean: 100 } });

  await jsonOf(first, 'push', 'tagged', remote);
  const outputs = outputsOf(first, 'tagged');
  expect(heldIn(remote, outputs).join()).not.toMatch(/texts|arrow|safetensors/);
  const { tasks } = await jsonOf<Pulled>(second, 'pull', 'tagged', remote);
  expect(tasks.filter(({ state }) => state === 'missing').map(({ id }) => id)).toEqual(['evaluate']);
  const ran = await second.run('tagged');
  expect(ran.filter((id) => !id.startsWith('calibrate/'))).toEqual(['evaluate', 'report']);
  expect(outputsOf(second, 'tagged')).toEqual(outputs);
  expect((await second.threadwise('verify')).code).toBe(0);

  // The test predictions are lost, and the second store never had the weights and vectors that they come from.
  const predict = 'predict-refit/frozen/seed-100';
  rmSync(blobOf(second, outputs.get(`${predict}:predictions.parquet`)!));
  const planned = (await jsonOf<Plan>(second, 'plan', 'tagged')).tasks.filter(
    ({ state }) => state !== 'cached',
  );
  const remade = ['embed/frozen/development', 'embed/frozen/test', 'refit/frozen/seed-100', predict];
  expect(planned.map(({ id }) => id)).toEqual([...remade, 'calibrate/frozen/seed-100', 'evaluate', 'report']);
  expect(await second.run('tagged')).toEqual(remade);
  expect(outputsOf(second, 'tagged')).toEqual(outputs);

  first.writePipeline('tagged', { ...PIPELINE, resamples: null });
  await first.run('tagged');
  const { stores } = await jsonOf<{ stores: StoreGarbage[] }>(first, 'gc', '--delete');
  const freed = stores.flatMap(({ garbage }) => garbage.flatMap(({ kind }) => kind ?? []));
  expect(freed.sort()).toEqual(['evaluate', 'report', 'resample']);
  expect(await first.run('tagged')).toEqual([]);
});
