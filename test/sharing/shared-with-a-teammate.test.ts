import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { StoreGarbage } from '@threadwise/runner';
import { expect, test } from 'vitest';
import { RCLONE, S3_ENVIRONMENT, startS3Server } from '../support/s3-server.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { blobOf, heldIn, holdsMessageText, jsonOf, outputsOf } from '../support/sharing.ts';
import { createWorkspace } from '../support/workspace.ts';

test('a second workspace trains nothing and makes the same report, and its store can be checked and freed', async () => {
  const { folder, endpoint } = RCLONE ? await startS3Server() : { folder: scratchFolder(), endpoint: null };
  const remote = endpoint ? { url: 's3://lab/results', endpoint } : folder;
  const [first, second] = [await createWorkspace(), await createWorkspace()];
  for (const workspace of [first, second]) {
    Object.assign(workspace.env, S3_ENVIRONMENT);
    workspace.writePipeline('small', { remote, ngram: true });
  }
  await first.run('small');
  await jsonOf(first, 'push', 'small');

  const outputs = outputsOf(first, 'small');
  expect(heldIn(folder, outputs).sort()).toEqual([
    'predict-ngram/ngram:predictions.parquet',
    'predict/pair/seed-100:predictions.parquet',
    'train-ngram/ngram:held-out.parquet',
    'train-ngram/ngram:history.json',
    'train-ngram/ngram:model.json',
    'train/pair/seed-100:held-out.parquet',
    'train/pair/seed-100:history.json',
    'train/pair/seed-100:model.json',
    'train/pair/seed-100:model.safetensors',
  ]);
  expect([first.path('.threadwise'), folder].map((place) => holdsMessageText(place, first))).toEqual([
    true,
    false,
  ]);

  const { code, stdout, stderr } = await second.nx('run', 'pipeline:small');
  expect(code, stdout + stderr).toBe(0);
  expect(stdout + stderr).not.toMatch(/tokens\/s|cannot be used/);
  expect(outputsOf(second, 'small')).toEqual(outputs);
  const report = 'artifacts/small/report/index.html';
  expect(second.read(report)).toBe(first.read(report));
  expect(heldIn(second.path('.threadwise'), outputs).join()).not.toContain('safetensors');

  const labelled = ['predict', 'small', '--system', 'ngram'];
  expect((await second.threadwise(...labelled)).stderr).toContain('pull small --weights');
  await jsonOf(second, 'pull', 'small', '--weights');
  const [theirs, mine] = [await first.threadwise(...labelled), await second.threadwise(...labelled)];
  expect([mine.code, mine.stdout]).toEqual([0, theirs.stdout]);

  const blob = blobOf(second, outputs.get('predict/pair/seed-100:predictions.parquet')!);
  const whole = readFileSync(blob);
  writeFileSync(blob, Buffer.alloc(whole.length));
  const verified = await second.threadwise('verify');
  expect(verified.code).toBe(1);
  expect(verified.stdout).toContain(`${blob}: its bytes do not match its digest`);
  expect(await second.run('small')).toEqual([]);
  expect(readFileSync(blob)).toEqual(whole);

  const unneeded = async (...options: string[]) => {
    const { stores } = await jsonOf<{ stores: StoreGarbage[] }>(first, 'gc', ...options);
    return stores.flatMap(({ garbage }) => garbage.flatMap(({ kind }) => kind ?? [])).sort();
  };
  first.writePipeline('small', { ngram: false });
  await first.run('small');
  expect(await unneeded('--delete')).toEqual([
    'calibrate',
    'characters',
    'evaluate',
    'predict-ngram',
    'report',
    'train-ngram',
  ]);
  renameSync(first.path('data'), first.path('away'));
  expect(await unneeded('--delete')).toEqual([]);
  expect(first.storedKinds().join(' ')).toBe(
    'calibrate evaluate featurise ingest predict report tokenise train',
  );
}, 400_000);
