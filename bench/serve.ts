/** `tsx bench/serve.ts <model folder> <table> [requests]`: `serve` on loopback, against the bare model and `predict`. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SILENT } from '@threadwise/contracts';
import { createRenderer } from '@threadwise/featurise';
import { forestParts, openClassifier, readModelFolder, readNewData } from '@threadwise/inference';
import { inTurn, tally } from '@threadwise/lists';
import { kindNamed, openRuntime } from '@threadwise/models';
import { createRandom } from '@threadwise/random';

const CLIENTS = 32;
const [folder, path, total = '20000'] = process.argv.slice(2) as [string, string, string?];
const saved = await readModelFolder(folder);
const { forest } = (await readNewData(saved, path, {})).threads;
const items = createRandom('requests').shuffle(forest.items).slice(0, 1000);
const chains = items.map((item) => [...forestParts({ ...forest, items: [item] })][0]!);
const bodies = chains.map(({ messages, items: [item] }) =>
  JSON.stringify({
    messages: messages.map(({ id, parent, localId, minutes, text }) => ({
      id,
      parent_id: parent,
      author: localId,
      time: minutes === null ? null : new Date(1.6e12 + 60_000 * minutes),
      text,
    })),
    only: [item!.id],
  }),
);

async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

// The bare model is given tokens, and `predict` all the items at once.
const runtime = openRuntime({ ...SILENT, threads: availableParallelism() });
const kind = kindNamed('encoder');
const model = await kind.load({ ...saved.runs[0]!, pretrained: saved.frozen ?? undefined });
const render = await createRenderer(saved.tokenizer!, { ...saved.description.rendering!, control: null });
const bare = await inTurn(chains.slice(0, 300), async (chain) => {
  const rows = Array.from(await render(chain, 'test'), ({ tokens }) => tokens);
  return millisecondsOf(() => kind.predict(model, rows, runtime));
});
await runtime.release();
const classifier = await openClassifier(saved, { device: 'cpu' });
const predictAll = async () => {
  for await (const { id } of classifier.predict({ ...forest, items })) if (!id) throw new Error('No id.');
};
await predictAll();
const predictRate = (1000 * items.length) / (await millisecondsOf(predictAll));
await classifier.release();

const bin = join(import.meta.dirname, '../packages/cli/src/bin.js');
const server = spawn(process.execPath, [bin, 'serve', folder, '--port', '0', '--device', 'cpu'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const url = /http:\S+/.exec(String(await once(server.stdout, 'data')))![0];
const agent = new Agent({ keepAlive: true });
function call(route: string, body?: string): Promise<{ status: number; answer: string }> {
  const options = {
    agent,
    ...(body !== undefined && { method: 'POST', headers: { 'content-type': 'application/json' } }),
  };
  return new Promise((resolve, reject) => {
    request(url + route, options, (response) =>
      resolve(text(response).then((answer) => ({ status: response.statusCode!, answer }))),
    )
      .on('error', reject)
      .end(body);
  });
}
/** Counts the statuses. */
async function load(
  clients: number,
  count: number,
  bodyOf: (i: number) => string,
): Promise<Map<number, number>> {
  const statuses: number[] = [];
  let next = 0;
  const client = async () => {
    while (next < count) statuses.push((await call('/classify', bodyOf(next++))).status);
  };
  await Promise.all(Array.from({ length: clients }, client));
  return tally(statuses);
}
const usual = (i: number) => bodies[i % bodies.length]!;

try {
  await load(CLIENTS, bodies.length, usual);
  const one = median(
    await inTurn(bodies.slice(0, 300), (body) => millisecondsOf(() => call('/classify', body))),
  );
  console.log(`One reply: ${one.toFixed(1)} ms, and ${median(bare).toFixed(1)} for the bare model`);
  const rate = (1000 * bodies.length) / (await millisecondsOf(() => load(CLIENTS, bodies.length, usual)));
  console.log(
    `${CLIENTS} clients: ${rate.toFixed(0)} replies a second, and ${predictRate.toFixed(0)} for predict`,
  );

  const bad = ['{"messages": [', '{"messages": [{"id": 1}]}', `"${'a'.repeat(500_000)}"`];
  const health: number[] = [];
  const timer = setInterval(
    () => void millisecondsOf(() => call('/health')).then((time) => health.push(time)),
    100,
  );
  for (let part = 1; part <= 4; part++) {
    const statuses = await load(CLIENTS, Number(total) / 4, (i) => (i % 20 === 0 ? bad[i % 3]! : usual(i)));
    const bytes = /^process_resident_memory_bytes (\d+)/m.exec((await call('/metrics')).answer)![1]!;
    console.log(
      `After ${(part * Number(total)) / 4} requests: ${Math.round(Number(bytes) / 1e6)} MB;`,
      statuses,
    );
  }
  clearInterval(timer);
  console.log(`Health: ${median(health).toFixed(1)} ms, and ${Math.max(...health).toFixed(0)} at worst`);
  console.log('500 clients:', await load(500, 1000, usual));
} finally {
  agent.destroy();
  server.kill();
}
