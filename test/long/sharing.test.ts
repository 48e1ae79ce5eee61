import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Pulled, Pushed, Recomputed, StoreGarbage } from '@threadwise/runner';
import { digestFile } from '@threadwise/store';
import { expect, onTestFinished, test } from 'vitest';
import { copyCheckout } from '../support/checkout.ts';
import { S3_ENVIRONMENT } from '../support/s3-server.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { blobOf, heldIn, holdsMessageText, jsonOf, outputsOf } from '../support/sharing.ts';
import { createWorkspace, filesUnder } from '../support/workspace.ts';

const TRAIN = 'train/pair/seed-100';
const CALIBRATIONS = ['calibrate/ngram', 'calibrate/pair/seed-100'];
const WEIGHTS = `${TRAIN}:model.safetensors`;

test('a second clone at another path trains nothing through nx, and makes the same report', async () => {
  const remote = scratchFolder();
  const [first, second] = [await createWorkspace(), await createWorkspace({ checkout: copyCheckout().root })];
  for (const workspace of [first, second]) workspace.writePipeline('small', { remote });
  await first.run('small');
  await jsonOf(first, 'push', 'small');
  const { code, stdout, stderr } = await second.nx('run', 'pipeline:small');
  expect(code, stdout + stderr).toBe(0);
  const outputs = outputsOf(first, 'small');
  expect(outputsOf(second, 'small')).toEqual(outputs);
  // Training would have left weights.
  expect(heldIn(second.path('.threadwise'), outputs)).not.toContain(WEIGHTS);
});

test('an archive and a folder carry a search to another workspace, with text and weights only on request', async () => {
  const [first, second] = [await createWorkspace(), await createWorkspace()];
  const search = { grid: { batchSize: [16, 32] } };
  for (const workspace of [first, second]) workspace.writePipeline('small', { search, ngram: true });
  const [archive, folder] = [join(scratchFolder(), 'small.tar'), join(scratchFolder(), 'shared')];
  expect((await first.threadwise('push', 'small', archive)).stderr).toContain('Run the pipeline first');
  await first.run('small');
  const outputs = outputsOf(first, 'small');

  await jsonOf(first, 'push', 'small', archive);
  const { tasks } = await jsonOf<Pulled>(second, 'pull', 'small', archive);
  expect(
    tasks.filter(({ id, state }) => /^(t(rial|rain)|select|predict)/.test(id) !== (state === 'taken')),
  ).toEqual([]);
  expect(heldIn(second.path('.threadwise'), outputs)).not.toContain(WEIGHTS);
  expect(await second.run('small')).toEqual([...CALIBRATIONS, 'evaluate', 'report']);
  expect(outputsOf(second, 'small')).toEqual(outputs);
  await jsonOf(second, 'pull', 'small', archive, '--weights');
  expect(heldIn(second.path('.threadwise'), outputs)).toContain(WEIGHTS);

  await jsonOf(first, 'push', 'small', folder, '--no-weights');
  expect(heldIn(folder, outputs)).not.toContain(WEIGHTS);
  expect(holdsMessageText(folder, first)).toBe(false);
  await jsonOf(first, 'push', 'small', folder, '--text');
  expect(heldIn(folder, outputs)).toEqual(
    [...outputs.keys()].filter((name) => !/^(report|calibrate)/.test(name)),
  );
  expect(heldIn(folder, new Map([['data', await digestFile(first.path('data/debates.csv'))]]))).toEqual([]);
  expect((await jsonOf<Pushed>(first, 'push', 'small', folder, '--text')).bytes).toBe(0);

  rmSync(second.path('.threadwise'), { recursive: true });
  second.writePipeline('small', { search, ngram: true, remote: folder });
  expect(await second.run('small')).toEqual([...CALIBRATIONS, 'report']);

  for (const [args, words] of [
    [['push', 'small'], 'sets no `remote`'],
    [['push', 'small', 'gs://bucket'], 'give a folder or s3://'],
    [['push', 'small', join(folder, 'not/mounted')], 'Mount or make it'],
    [['pull', 'small', join(folder, 'absent.tar')], 'cannot be read as an archive'],
  ] as const) {
    const { code, stderr } = await first.threadwise(...args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  }
});

test('through nx, a remote that never answers costs one wait and gives one warning', async () => {
  let requests = 0;
  const server = createServer(() => requests++).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const workspace = await createWorkspace();
  Object.assign(workspace.env, S3_ENVIRONMENT);
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  workspace.writePipeline('small', { remote: { url: 's3://lab', endpoint } });

  const { code, stdout, stderr } = await workspace.nx('run', 'pipeline:small');
  expect(code, stdout + stderr).toBe(0);
  expect((stdout + stderr).match(/warning: The remote s3:\/\/lab cannot be used/g)).toHaveLength(1);
  expect(requests).toBe(1);
  const pushed = await workspace.threadwise('push', 'small');
  expect([pushed.code, pushed.stderr]).toEqual([2, expect.stringContaining('no answer in 10 s')]);
});

test('damage of the right size is found and mended, and a recomputed task is compared', async () => {
  const workspace = await createWorkspace();
  workspace.writePipeline('small');
  await workspace.run('small');
  const outputs = outputsOf(workspace, 'small');
  const artifacts = () =>
    filesUnder(workspace.path('artifacts')).flatMap((file) =>
      // These two hold clock times.
      /manifest\.json$|\/history\//.test(file) ? [] : readFileSync(file, 'base64'),
    );
  const unbroken = artifacts();

  for (const blob of filesUnder(workspace.path('.threadwise/blobs')))
    writeFileSync(
      blob,
      readFileSync(blob).map((byte, i) => (i === 9 ? ~byte : byte)),
    );
  rmSync(workspace.path('artifacts'), { recursive: true });
  expect((await workspace.threadwise('verify')).code).toBe(1);
  expect(await workspace.run('small')).toHaveLength(8);
  expect(artifacts()).toEqual(unbroken);

  for (const output of [WEIGHTS, 'predict/pair/seed-100:predictions.parquet'])
    rmSync(blobOf(workspace, outputs.get(output)!));
  expect(await workspace.run('small')).toEqual([TRAIN, 'predict/pair/seed-100']);
  expect(artifacts()).toEqual(unbroken);

  writeFileSync(blobOf(workspace, outputs.get(WEIGHTS)!), 'cut');
  await jsonOf(workspace, 'verify', '--repair');
  const recomputed = await jsonOf<{ recomputed: Recomputed[] }>(
    workspace,
    'verify',
    'small',
    '--recompute',
    TRAIN,
  );
  expect(recomputed.recomputed).toMatchObject([{ id: TRAIN, differences: [] }]);

  // A record that is sound in form, and names other bytes than its task gives.
  const [history, model] = ['history.json', 'model.json'].map((name) => outputs.get(`${TRAIN}:${name}`)!);
  const file = filesUnder(workspace.path('.threadwise/records')).find((path) =>
    readFileSync(path, 'utf8').includes('"kind": "train"'),
  )!;
  writeFileSync(file, readFileSync(file, 'utf8').replace(history!, model!));
  const { code, stdout } = await workspace.threadwise('verify', 'small', '--recompute', TRAIN);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/gave other bytes.*\n {2}history\.json: /)]);
});

test('gc keeps what an edit may spare, what a broken pipeline used, and what another workspace uses', async () => {
  const [mine, other, store] = [await createWorkspace(), await createWorkspace(), scratchFolder()];
  mine.writePipeline('small', { store });
  mine.writePipeline('bystander', { store, data: { path: 'absent.csv' } });
  other.writePipeline('small', { store, seeds: [200] });
  await mine.run('small');
  await other.run('small', '--until', 'train');
  const gc = async (...options: string[]) => {
    const [found] = (await jsonOf<{ stores: StoreGarbage[] }>(mine, 'gc', ...options)).stores;
    return { ...found!, kinds: found!.garbage.flatMap(({ kind }) => kind ?? []).sort() };
  };
  const { kinds, others } = await gc('--delete');
  expect([kinds, others]).toEqual([[], [expect.stringContaining(other.root)]]);

  mine.write('pipelines/small.yaml', 'data: [');
  expect(await gc('--delete')).toMatchObject({ kinds: [], unsure: [{ pipeline: 'small' }] });
  mine.writePipeline('small', { store });
  const data = mine.read('data/debates.csv');
  mine.write('data/debates.csv', `${data}\n`);
  expect((await gc('--forget', others[0]!)).kinds).toEqual(['calibrate', 'predict', 'train']);
  mine.write('data/debates.csv', data);

  const before = filesUnder(store);
  expect((await mine.threadwise('gc', '--forget', others[0]!)).stdout).toMatch(
    /1 predict, 1 train[^]*Nothing was deleted/,
  );
  expect(filesUnder(store)).toEqual(before);
  expect((await gc('--delete', '--forget', others[0]!)).kinds).toEqual(['calibrate', 'predict', 'train']);
  expect(await mine.run('small')).toEqual([]);
  expect((await jsonOf<{ stores: unknown }>(mine, 'verify', 'small')).stores).toMatchObject([
    { records: 8, absentWeights: 0, faults: [] },
  ]);
});
