import { once } from 'node:events';
import { loadModel } from '@threadwise/cli';
import type { Answer, Model } from '@threadwise/inference';
import { generateDebates } from '@threadwise/synthetic';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { lastingFolders } from '../support/scratch-folder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const THREADS = generateDebates({ threads: 12, seed: 9, planted: true }).map((debate) =>
  debate.map(({ parent, ...claim }) => ({ ...claim, parent_id: parent?.id })),
);
let workspace: Workspace;
let model: Model;

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder, threads: 20 });
  workspace.writePipeline('forum', { inputs: ['last3'], maxTokens: 64 });
  await workspace.run('forum', '--until', 'evaluate');
  model = await loadModel('forum', { workspace: workspace.root, device: 'cpu', threads: 1 });
});

async function startServing(...flags: string[]) {
  const child = workspace.start('threadwise', ['serve', 'forum', '--port', '0', '--threads', '1', ...flags]);
  onTestFinished(() => void child.kill('SIGKILL'));
  let printed = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk: Buffer) => (printed += chunk.toString()));
  const url = await vi.waitUntil(() => /http:\S+/.exec(printed)?.[0], { timeout: 60_000 });
  const post = async (body: unknown, headers = {}) => {
    const response = await fetch(`${url}/classify`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    return { status: response.status, ...((await response.json()) as Answer & { error?: string }) };
  };
  return { child, url, post, printed: () => printed };
}

const rounded = ({ predictions, skipped }: Answer) => ({
  skipped,
  predictions: predictions.map((one) => ({
    ...one,
    probabilities: Object.fromEntries(
      Object.entries(one.probabilities).map(([name, p]) => [name, expect.closeTo(p, 5)]),
    ),
  })),
});

test('the library classifies only the messages that are named, as it would among the rest', async () => {
  const [thread, last] = [THREADS[0]!, THREADS[0]!.at(-1)!.id];
  const all = await model.classify(thread);
  const expected = { ...all, skipped: [], predictions: all.predictions.filter(({ id }) => id === last) };
  expect(await model.classify(thread, { only: [last] })).toMatchObject(rounded(expected));
  await expect(model.classify(thread, { only: ['nobody'] })).rejects.toThrow(
    /"nobody", which is the id of no message/,
  );
});

test('the library takes earlier texts as context, as a table does', async () => {
  const chain = ['buses', 'no trams', 'yes'].map((text, i) => ({ id: i + 1, parent_id: i || null, text }));
  const expected = await model.classify(chain, { only: [3] });
  expect(expected.predictions).toHaveLength(1);
  expect(await model.classify([{ id: 3, text: 'yes', context: ['buses', 'no trams'] }])).toEqual(expected);
});

test("requests at once, with equal ids and bad ones among them, each get the library's answer", async () => {
  const { url, post, printed } = await startServing('--max-body', '50000');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const threads = THREADS.map((thread) => {
    const idOf = (id?: string) => id && `m:${thread.findIndex((message) => message.id === id)}`;
    return thread.map((message) => ({
      ...message,
      id: idOf(message.id)!,
      parent_id: idOf(message.parent_id),
    }));
  });
  const bad = [
    '{"messages": [',
    '',
    { messages: [{ id: 1 }] },
    { messages: [], onyl: [] },
    { messages: [], only: 'a' },
  ];
  const replies = await Promise.all(
    [...bad, ...threads.map((messages) => ({ messages }))].map((body) => post(body)),
  );
  expect(replies.splice(0, bad.length)).toMatchObject(
    bad.map(() => ({ status: 400, error: expect.any(String) as string })),
  );
  for (const [i, reply] of replies.entries())
    expect(reply).toMatchObject(rounded(await model.classify(threads[i]!)));

  expect(await post({ messages: [{ id: 1, text: 'a'.repeat(50_000) }] })).toMatchObject({ status: 413 });
  expect(await post('a', { 'content-type': 'text/plain' })).toMatchObject({ status: 415 });
  expect(await (await fetch(`${url}/health`)).json()).toMatchObject({ status: 'ok', labels: model.labels });
  expect(await (await fetch(`${url}/openapi.json`)).json()).toHaveProperty(['paths', '/classify', 'post']);
  const count = replies.reduce((total, { predictions }) => total + predictions.length, 0);
  expect(await (await fetch(`${url}/metrics`)).text()).toContain(`threadwise_predictions_total ${count}\n`);
  expect(printed()).not.toContain(THREADS[0]![0]!.text);
});

test('a token guards the model, overload is refused, and a stop first answers what was taken', async () => {
  workspace.env.THREADWISE_TOKEN = 'sesame';
  const { child, url, post } = await startServing('--max-queue', '2').finally(
    () => delete workspace.env.THREADWISE_TOKEN,
  );
  const [body, key] = [{ messages: THREADS.flat() }, { authorization: 'Bearer sesame' }];
  expect((await post(body)).status).toBe(401);
  expect((await post(body, { authorization: 'Bearer sesamo' })).status).toBe(401);
  expect([(await fetch(`${url}/metrics`)).status, (await fetch(`${url}/health`)).status]).toEqual([401, 200]);

  const exited = once(child, 'exit');
  const statuses: number[] = [];
  await Promise.allSettled(
    Array.from({ length: 20 }, async () => {
      // The first refusal shows that the queue is full.
      if (statuses.push((await post(body, key)).status) === statuses.indexOf(503) + 1) child.kill('SIGTERM');
    }),
  );
  expect(new Set(statuses)).toEqual(new Set([200, 503]));
  expect(statuses.filter((status) => status === 200).length).toBeGreaterThanOrEqual(3);
  expect(await exited).toEqual([0, null]);
});

test('a model that is not there is a mistake, and nothing listens', async () => {
  const { code, stdout, stderr } = await workspace.threadwise('serve', 'forun', '--port', '0');
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining('neither a pipeline nor a folder')]);
});
