import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL_FOLDER, PREDICTIONS } from '@threadwise/contracts';
import { argmax, chunks } from '@threadwise/lists';
import { readSafetensors } from '@threadwise/models';
import { buildGraph, loadPipeline } from '@threadwise/pipeline';
import { dearestFit } from '@threadwise/runner';
import { digestFile } from '@threadwise/store';
import { readJson, readParquet } from '@threadwise/tables';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { loadModel } from '../../packages/cli/src/find-model.ts';
import { lastingFolders } from '../support/scratch-folder.ts';
import { blobOf, outputsOf } from '../support/sharing.ts';
import { writeTinyEncoder } from '../support/tiny-encoder.ts';
import { createWorkspace, type Workspace } from '../support/workspace.ts';

const newFolder = lastingFolders();
const TRAIN = { maxEpochs: 4, batchSize: 8, learningRate: 1e-2, headLearningRate: 3e-3 };
let workspace: Workspace;

async function linesOf<T>(...args: string[]): Promise<T[]> {
  const { code, stdout, stderr } = await workspace.threadwise(...args, '--json');
  expect(code, stderr).toBe(0);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as T);
}

interface Labelled {
  id: string;
  label: string;
  probabilities: Record<string, number>;
}

beforeAll(async () => {
  workspace = await createWorkspace({ newFolder });
  const system = (name: string, precision: string) => ({
    name,
    input: 'tc+u',
    train: { adapter: { rank: 4 }, precision },
  });
  workspace.writePipeline('small', {
    inputs: [],
    train: TRAIN,
    seeds: 2,
    systems: [system('exact', 'fp32'), system('fast', 'int8')],
  });
  await workspace.run('small');
});

describe.each(['exact', 'fast'])('the system %s', (system) => {
  const folder = () => workspace.path('models', system);
  let served: Map<string, Labelled>;

  test('stores only what it trained, and names its encoder by digest', async () => {
    const outputs = outputsOf(workspace, 'small');
    const weights = await readSafetensors(
      blobOf(workspace, outputs.get(`train/${system}/seed-100:model.safetensors`)!),
    );
    expect([...weights.keys()].filter((name) => !/lora_|^head\./.test(name))).toEqual(['embeddings.markers']);
    expect(JSON.parse(workspace.read(`artifacts/small/train/${system}/seed-100/model.json`))).toMatchObject({
      adapter: {
        rank: 4,
        layers: 'all',
        encoder: await digestFile(workspace.path('encoder/model.safetensors')),
      },
    });
  });

  test('is exported to a folder that gives the scored labels', async () => {
    await linesOf('export', 'small', folder(), '--system', system, '--seed', '100');
    served = new Map(
      (await linesOf<Labelled>('predict', folder(), 'data/debates.csv')).map((one) => [one.id, one]),
    );
    const scored = await readParquet(
      workspace.path(`artifacts/small/train/${system}/seed-100/predictions.parquet`),
      PREDICTIONS,
    );
    expect(scored.map(({ id }) => served.get(id)!.label)).toEqual(scored.map(({ label }) => label));
    expect(new Set(scored.map(({ label }) => label)).size).toBe(2);
    expect(readFileSync(join(folder(), 'README.md'), 'utf8')).toContain('| Adapters | rank 4');
    expect(existsSync(join(folder(), 'adapter/adapter_config.json'))).toBe(true);
  });

  test('has an ONNX file of standard operators that gives those probabilities', async () => {
    const ort = await import('onnxruntime-node');
    const session = await ort.InferenceSession.create(join(folder(), 'model.onnx'));
    expect(
      readFileSync(join(folder(), 'model.onnx'), 'latin1').match(/MatMulIntegerToFloat|FusedMatMul|Gelu/),
    ).toBeNull();
    expect(readFileSync(join(folder(), 'model.onnx'), 'latin1').includes('MatMulInteger')).toBe(
      system === 'fast',
    );
    const { calibration, columns } = await readJson(join(folder(), 'threadwise.json'), MODEL_FOLDER);
    const items = await linesOf<{ id: string; tokens: number[] }>(
      'render',
      'data/debates.csv',
      '--encoder',
      folder(),
      '--limit',
      '20',
    );
    const length = Math.max(...items.map(({ tokens }) => tokens.length));
    const padded = (cell: (token: number) => number) =>
      new ort.Tensor(
        'int64',
        BigInt64Array.from(
          items.flatMap(({ tokens }) =>
            Array.from({ length }, (_, at) => (at < tokens.length ? cell(tokens[at]!) : 0)),
          ),
          BigInt,
        ),
        [items.length, length],
      );
    const { probabilities } = await session.run({
      input_ids: padded((token) => token),
      attention_mask: padded(() => 1),
    });
    chunks([...(probabilities!.data as Float32Array)], 2).forEach((row, i) => {
      const expected = served.get(items[i]!.id)!;
      expect(row[0]).toBeCloseTo(expected.probabilities.counter!, system === 'fast' ? 2 : 4);
      expect(columns[argmax(row.map((p, column) => p / Math.exp(calibration.biases[column]!)))]).toBe(
        expected.label,
      );
    });
  });
});

test('an ensemble shares one frozen encoder and one session', async () => {
  const ort = await import('onnxruntime-node');
  const create = vi.spyOn(ort.InferenceSession, 'create');
  const model = await loadModel('small', {
    workspace: workspace.root,
    system: 'fast',
    ensemble: true,
    device: 'cpu',
  });
  const messages = [
    { id: '1', parent_id: null, author: 'a', text: 'buses' },
    { id: '2', parent_id: '1', author: 'b', text: 'no' },
  ];
  expect((await model.classify(messages)).predictions).toHaveLength(1);
  expect(create).toHaveBeenCalledTimes(1);
  await model.release();
});

test('every task of an int8 system is costed by the fit of its adapters', () => {
  const pipeline = loadPipeline(workspace.root, 'small');
  const graph = buildGraph(pipeline);
  const ranks = graph.nodes.flatMap((node) =>
    node.type === 'task' && node.id.endsWith('seed-100') && node.rendered
      ? [[node.id, dearestFit(graph, node)!.settings.train.adapterRank]]
      : [],
  );
  expect(ranks).toEqual([
    ['train/exact/seed-100', 4],
    ['predict/exact/seed-100', 4],
    ['train/fast/seed-100', 4],
    ['predict/fast/seed-100', 4],
  ]);
});

test('int8 without adapters is refused', async () => {
  workspace.writePipeline('wrong', { train: { precision: 'int8' } });
  expect((await workspace.threadwise('run', 'wrong')).stderr).toContain('needs a frozen encoder');
});

test('adapters can be searched over, and cross-validated', async () => {
  const search = { grid: { adapter: [{ rank: 2, layers: 'query-value' }, null] } };
  workspace.writePipeline('searched', {
    search,
    systems: [{ name: 'folded', input: 'single', protocol: 'cross-validation' }],
    crossValidation: { folds: 2 },
  });
  await workspace.run('searched');
  expect(workspace.read('artifacts/searched/report/tables/trials.csv')).toContain('adapterRank');
  const rows = (await workspace.results('searched')).systems.filter(({ role }) => role === 'candidate');
  expect(rows.map(({ trials }) => trials.map(({ settings }) => settings.adapterRank))).toEqual([
    [2, undefined],
    [2, undefined],
  ]);
  for (const { name } of rows) await linesOf('export', 'searched', newFolder(), '--system', name);
});

test('another encoder is refused', async () => {
  await writeTinyEncoder(workspace.path('encoder'), { seed: 1 });
  expect((await workspace.threadwise('predict', 'small', '--system', 'fast')).stderr).toContain(
    'are not those that fast was trained with',
  );
});
