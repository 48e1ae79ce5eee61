import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { createWorkspace, SMALL_PIPELINE, type Workspace } from '../support/workspace.ts';

/** Runs a pipeline that must stop as a user's mistake does, and gives the message. */
async function refusal(workspace: Workspace, changes: object): Promise<string> {
  workspace.writePipeline('small', changes);
  const { code, stdout, stderr } = await workspace.threadwise('run', 'small');
  expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: '' });
  expect(stderr.match(/^error: /gm)).toHaveLength(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(workspace.path('artifacts'))).toBe(false);
  return stderr.slice(stderr.indexOf('error: '));
}

/** Points the workspace at a hub on loopback that refuses everything, and gives the requests that it receives. */
async function refusingHub({ env }: Workspace): Promise<string[]> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  env.HF_ENDPOINT = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  delete env.HF_HUB_OFFLINE;
  return requests;
}

test('missing data and a missing column stop before any download; a failed download stops too', async () => {
  const workspace = await createWorkspace();
  const requests = await refusingHub(workspace);
  const encoder = 'example/encoder';
  expect(await refusal(workspace, { encoder, data: { path: 'data/sdk', format: 'sdk' } })).toContain(
    'train_sdk.json',
  );
  workspace.write('data/short.csv', 'id,parent_id,label\n1,,a\n2,1,b\n');
  expect(await refusal(workspace, { encoder, data: { path: 'data/short.csv' } })).toMatch(
    /short\.csv.*text/s,
  );
  expect(requests).toEqual([]);
  expect(workspace.storedKinds()).toEqual([]);

  expect(await refusal(workspace, { encoder })).toContain(encoder);
  expect(requests).not.toEqual([]);
  expect(workspace.storedKinds()).toEqual(['ingest']);
});

test('an unsupported encoder is named, with the supported ones', async () => {
  const workspace = await createWorkspace();
  workspace.write('encoder/config.json', '{ "model_type": "gpt2" }');
  expect(await refusal(workspace, {})).toMatch(/gpt2.*RoBERTa/);
  expect(workspace.storedKinds()).toEqual(['ingest']);
});

test('a loss that is not finite stops the run, and the training leaves nothing in the store', async () => {
  const workspace = await createWorkspace();
  const message = await refusal(workspace, { train: { learningRate: 1e30, warmup: 0 } });
  expect(message).toMatch(/train\/pair\/seed-100: .*loss.*learningRate/s);
  expect(workspace.storedKinds()).toEqual(['featurise', 'ingest', 'tokenise']);
  expect(readdirSync(workspace.path('.threadwise/scratch'))).toEqual([]);
});

test('an empty split stops the run before training, but not `inspect`', async () => {
  const workspace = await createWorkspace({ threads: 1 });
  expect(await refusal(workspace, {})).toMatch(/validation|test/);
  expect(workspace.storedKinds()).toEqual(['ingest']);
  const { code, stdout, stderr } = await workspace.threadwise('inspect', 'small');
  expect(stdout).toContain(' in 1 thread (');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^warning: /)]);
});

test('`inspect` warns of a missing validation split as the run does', async () => {
  const workspace = await createWorkspace();
  const data = { ...SMALL_PIPELINE.data, split: { shares: { train: 0.8, validation: 0, test: 0.2 } } };
  expect(await refusal(workspace, { data })).toContain('Without a validation split');
  expect((await workspace.threadwise('inspect', 'small')).stderr).toContain('Without a validation split');
});

test('without authors and times, inputs that need them are refused by name, or left out by default', async () => {
  const workspace = await createWorkspace();
  const rows = workspace.debates
    .flat()
    .map(({ id, parent, text, label }) => ({ id, parent_id: parent?.id, text, label }));
  workspace.write('data/plain.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
  const data = { ...SMALL_PIPELINE.data, path: 'data/plain.jsonl' };
  expect(await refusal(workspace, { data, inputs: ['pair', 'tc+u'] })).toContain(
    'The input tc+u needs authors',
  );
  expect(await refusal(workspace, { data, inputs: undefined, significance: { baseline: 'tc+t' } })).toContain(
    'The input tc+t needs times, and the data has none. Change significance.baseline.',
  );
  expect(workspace.storedKinds()).toEqual(['ingest']);

  workspace.writePipeline('small', { data, inputs: undefined });
  await workspace.run('small');
  const { systems } = await workspace.results('small');
  expect(systems.map(({ name }) => name)).toEqual(['majority', 'random', 'single', 'pair', 'tc']);
  const { stderr } = await workspace.threadwise('run', 'small');
  expect(stderr).toContain('warning: The data has no times or authors');
  expect(stderr).toContain('name it in data.columns.time or data.columns.author.');
  expect(stderr).toContain('Tasks run: 0.');
});

test('an unknown label in predictions, and a curve that starts with one class, stop before training', async () => {
  const workspace = await createWorkspace();
  const ids = workspace.debates.flat().map(({ id }) => id);
  workspace.write('llm.csv', ['id,label', ...ids.map((id) => `${id},abstain`)].join('\n'));
  expect(await refusal(workspace, { systems: [{ name: 'llm', predictions: 'llm.csv' }] })).toMatch(
    /llm\.csv, row \d+: "abstain" is not a label of the data/,
  );
  expect(workspace.storedKinds()).toEqual(['ingest']);

  const rows = Array.from({ length: 40 }, (_, i) => `${i},Claim ${i},${i % 2 ? 'pro' : 'con'}`);
  workspace.write('data/flat.csv', ['id,text,label', ...rows].join('\n'));
  const flat = { data: { ...SMALL_PIPELINE.data, path: 'data/flat.csv' }, inputs: ['single'] };
  expect(await refusal(workspace, { ...flat, curve: { shares: [0.5, 0.01] } })).toContain(
    'The share 0.01 of the training split holds under two classes',
  );
  expect(workspace.storedKinds()).toEqual(['characters', 'ingest', 'ingest']);

  workspace.writePipeline('small', { ...flat, inputs: undefined });
  const { stderr } = await workspace.threadwise('run', 'small', '--until', 'featurise');
  expect(stderr).toMatch(/warning: The data has no replies.* data\.columns\.parent_id/s);
});

test("a file's control characters do not reach the terminal in a message", async () => {
  const workspace = await createWorkspace();
  workspace.write('data/MFTC_V3_Text.json', '[\x1b[2J]');
  const { code, stderr } = await workspace.threadwise('inspect', 'data/MFTC_V3_Text.json');
  expect([code, stderr]).toEqual([2, expect.stringContaining('[\\u001b[2J]')]);
  expect(stderr).not.toContain('\x1b');
});

test("a setting that the data's task has no use for is refused before training", async () => {
  const workspace = await createWorkspace({ threads: 20 });
  workspace.writePipeline('idle', { train: { alpha: 0.2 } });
  const { code, stderr } = await workspace.threadwise('run', 'idle');
  expect(code).toBe(2);
  expect(stderr).toMatch(/idle.yaml:\d+: train.alpha has no effect: it applies only to several labels/);
  expect(workspace.storedKinds()).toEqual(['ingest']);
  expect((await workspace.threadwise('plan', 'idle')).stderr).toContain('train.alpha has no effect');
});

test('results stay in reach of a pipeline that has a setting with no effect', async () => {
  const workspace = await createWorkspace({ threads: 20 });
  const settings = { inputs: [], ngram: true, remote: 'team' };
  workspace.writePipeline('idle', settings);
  await workspace.run('idle');
  const stored = workspace.storedKinds();
  workspace.writePipeline('idle', { ...settings, crossValidation: { folds: 10 } });
  for (const command of ['gc --delete', 'push idle', 'pull idle', 'predict idle data/debates.csv']) {
    const { code, stderr } = await workspace.threadwise(...command.split(' '));
    expect(code, stderr).toBe(0);
  }
  expect(workspace.storedKinds()).toEqual(stored);
  await expect(workspace.run('idle')).rejects.toThrow('crossValidation has no effect');
});
