import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipelineFileSchema } from '@threadwise/contracts';
import type { TaskNode } from '@threadwise/pipeline';
import {
  findRecord,
  openRemote,
  produce,
  readRecord,
  send,
  taskKey,
  type TaskRecord,
} from '@threadwise/store';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../../test/support/scratch-folder.ts';
import { makeTask } from '../machine/make-task.ts';
import { askRemote } from '../sharing/run-remote.ts';
import { outputsToShare } from '../sharing/shared-outputs.ts';
import { offeredRecord } from '../sharing/take.ts';
import { bind } from './bind.ts';
import { obtain } from './obtain.ts';
import type { Outcome } from './outcome.ts';
import type { Run } from './run.ts';

vi.mock('../machine/make-task.ts');

/** One run and its predictions, on a machine whose training gives the bytes `machine.bytes`. */
function createMachine(remote?: string) {
  const root = scratchFolder();
  const store = join(root, 'store');
  const machine = {
    bytes: 'first',
    made: [] as string[],
    warnings: [] as string[],
    store,
    run,
    start,
    pushTo,
  };
  let outcomes = new Map<string, Outcome>();

  function start(queries = 1): Run {
    const common = { type: 'task', stage: 'train', folder: '' } as const;
    const model = 'encoder';
    const inputs = { weights: 'train:model.safetensors' };
    const nodes: TaskNode[] = [
      { ...common, id: 'train', kind: 'train', after: [], settings: { model }, inputs: {} },
      { ...common, id: 'predict', kind: 'predict', after: ['train'], settings: { model, queries }, inputs },
    ];
    const code = { file: '', digest: 'c'.repeat(64), libraries: {} };
    return {
      pipeline: { ...pipelineFileSchema.parse({ data: { path: 'x' }, remote, store }), root, name: 'p' },
      graph: { nodes, trained: [] },
      programs: { folder: '', version: '', tasks: { 'holdOut-encoder': code, 'predict-encoder': code } },
      observer: {
        started: vi.fn(),
        progress: vi.fn(),
        log: vi.fn(),
        warn: (text) => machine.warnings.push(text),
      },
    };
  }

  async function run(queries = 1) {
    machine.made = [];
    vi.mocked(makeTask).mockImplementation(async (_run, { id }, { ingredients, inputs }) => {
      machine.made.push(id);
      const record = await produce(store, ingredients, (out) => {
        if (id === 'predict') {
          const weights = readFileSync((inputs as { weights: string }).weights, 'utf8');
          writeFileSync(join(out, 'predictions.parquet'), `${queries} by ${weights}`);
        } else {
          for (const name of ['held-out.parquet', 'history.json', 'model.json', 'model.safetensors'])
            writeFileSync(join(out, name), `${machine.bytes} ${name}`);
        }
        return Promise.resolve({ facts: {}, log: [] });
      });
      return { record, ran: true };
    });
    const started = start(queries);
    outcomes = new Map();
    for (const node of started.graph.nodes as TaskNode[]) {
      const job = await bind(node, outcomes, started);
      outcomes.set(node.id, await obtain(started, node, job!, outcomes));
    }
    const read = (id: string, name: string) => readFileSync(outcomes.get(id)!.files[name]!.path, 'utf8');
    return {
      weights: outcomes.get('train')!.files['model.safetensors']!.path,
      history: read('train', 'history.json'),
      predictions: read('predict', 'predictions.parquet'),
    };
  }

  async function pushTo(url: string, change = (record: TaskRecord) => record) {
    for (const { key } of outcomes.values()) {
      const record = change((await readRecord(store, key!))!);
      await send(await openRemote({ url }), store, { record, outputs: record.outputs }, false);
    }
  }
  return machine;
}

test('lost weights are trained again only when needed, and what came from other weights is made again', async () => {
  const machine = createMachine();
  const first = await machine.run();
  rmSync(first.weights);
  expect(await machine.run()).toEqual(first);
  expect(machine.made).toEqual([]);

  machine.bytes = 'other';
  expect(await machine.run(2)).toMatchObject({
    history: 'other history.json',
    predictions: '2 by other model.safetensors',
  });
  expect(machine.made).toEqual(['train', 'predict']);
  expect((await machine.run(1)).predictions).toBe('1 by other model.safetensors');
  expect(machine.made).toEqual(['predict']);
});

test('damaged weights of the right size are not read', async () => {
  const machine = createMachine();
  writeFileSync((await machine.run()).weights, 'FIRST model.safetensors');
  expect((await machine.run(2)).predictions).toBe('2 by first model.safetensors');
  expect(machine.made).toEqual(['train', 'predict']);
});

test("a teammate's results are taken, and their weights only when needed", async () => {
  const remote = scratchFolder();
  const [theirs, mine] = [createMachine(), createMachine(remote)];
  await theirs.run();
  await theirs.pushTo(remote);

  const run = mine.start();
  const job = await bind(run.graph.nodes[0] as TaskNode, new Map(), run);
  const stored = () => findRecord(run.pipeline.store, taskKey(job!.ingredients));
  expect(await askRemote(run, (origin) => offeredRecord(origin, job!))).toBeDefined();
  expect(await stored()).toBeUndefined();
  const { weights, predictions } = await mine.run();
  expect([mine.made, predictions]).toEqual([[], '1 by first model.safetensors']);
  expect(await stored()).toBeDefined();
  expect(() => readFileSync(weights)).toThrow('ENOENT');
  expect((await mine.run(2)).predictions).toBe('2 by first model.safetensors');
  expect(mine.made).toEqual(['predict']);
});

test("in place of weights that nobody has, a teammate's are taken with their history", async () => {
  const remote = scratchFolder();
  const [theirs, mine] = [createMachine(), createMachine(remote)];
  rmSync((await mine.run()).weights);
  theirs.bytes = 'their';
  await theirs.run(2);
  await theirs.pushTo(remote);
  expect(await mine.run(2)).toMatchObject({
    history: 'their history.json',
    predictions: '2 by their model.safetensors',
  });
  expect(mine.made).toEqual([]);
});

test('a result that names other files than its task writes is not taken', async () => {
  const remote = scratchFolder();
  const [theirs, mine] = [createMachine(), createMachine(remote)];
  await theirs.run();
  await theirs.pushTo(remote, (record) => ({
    ...record,
    outputs: [...record.outputs, { ...record.outputs[0]!, name: 'index.html' }],
  }));
  await mine.run();
  expect(mine.made).toEqual(['train', 'predict']);
});

test('a remote that is down gives one warning', async () => {
  const machine = createMachine(join(scratchFolder(), 'not-mounted'));
  await machine.run();
  expect(machine.made).toEqual(['train', 'predict']);
  expect(machine.warnings).toEqual([
    expect.stringMatching(/not-mounted cannot be used.*Going on without it/),
  ]);
});

test('a task that has waited asks a remote that was down again, but not at every poll', async () => {
  const remote = join(scratchFolder(), 'share');
  const [theirs, mine] = [createMachine(), createMachine(remote)];
  await theirs.run();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  vi.mocked(makeTask).mockImplementation(async (_run, _node, _job, stored) => {
    mkdirSync(remote);
    vi.advanceTimersByTime(10 * 60_000);
    expect(await stored!()).toBeUndefined();
    await theirs.pushTo(remote);
    expect(await stored!()).toBeUndefined();
    vi.advanceTimersByTime(30_000);
    return { record: (await stored!())!, ran: false };
  });
  const run = mine.start();
  const node = run.graph.nodes[0] as TaskNode;
  const { files } = await obtain(run, node, (await bind(node, new Map(), run))!);
  expect(readFileSync(files['history.json']!.path, 'utf8')).toBe('first history.json');
  expect(mine.warnings).toHaveLength(1);
});

test('an output that the table does not list never leaves', () => {
  const shared = (kind: string, names: string[], withText: boolean) => {
    const outputs = names.map((name) => ({ name, digest: '', bytes: 0 }));
    const record = { ingredients: { kind, code: '', settings: {}, inputs: {} }, outputs, facts: {}, log: [] };
    const node = {
      kind,
      settings: { model: { train: 'encoder', 'train-ngram': 'ngram' }[kind] },
    } as TaskNode;
    return outputsToShare(node, record, withText)?.map(({ name }) => name);
  };
  const model = ['held-out.parquet', 'history.json', 'model.json', 'model.safetensors'];
  expect(shared('train', model, false)).toEqual(model);
  expect(shared('train', [...model, 'samples.txt'], false)).toBeUndefined();
  expect(shared('train-ngram', model, false)).toEqual(['held-out.parquet', 'history.json', 'model.json']);
  expect(shared('train-ngram', model, true)).toEqual(model);
  expect(shared('evaluate', ['examples.json', 'results.json'], false)).toBeUndefined();
  expect(shared('report', ['index.html'], true)).toBeUndefined();
});
