/**
 * A node with no CUDA kernel would silently run on the host, with a copy each way. These are the files that the
 * runtime is handed for `device: cuda`. The MTL nets always run on the CPU.
 */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromBinary } from '@bufbuild/protobuf';
import {
  apply,
  input,
  integers,
  listInput,
  loop,
  openSession,
  product,
  reshape,
  takeRows,
  type Value,
  type Weights,
} from '@threadwise/autograd';
import {
  encoderConfigSchema,
  type EncoderModel,
  type Precision,
  RECIPES,
  SILENT,
  SINGLE_LABEL,
} from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import {
  createLearner,
  createScorer,
  embedSequences,
  familyOf,
  headShapes,
  initialAdapters,
  openRuntime,
  randomEncoder,
  randomWeights,
  takeSampleSteps,
  writeSafetensors,
} from '@threadwise/models';
import { readEncoderConfig } from '@threadwise/tables';
import { type ModelProto, ModelProtoSchema } from 'onnx-buf';
import { InferenceSession } from 'onnxruntime-node';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { ROBERTA_BASE } from '../../bench/shapes.ts';
import { KERNELS, placeNodes } from '../support/cuda-kernels.ts';
import { bodyOf, hostWaits } from '../support/host-waits.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

const CUDA = { device: 'cuda', threads: 1 } as const;
const SIZES = {
  vocab_size: 10,
  hidden_size: 8,
  intermediate_size: 16,
  num_hidden_layers: 2,
  num_attention_heads: 2,
  max_position_embeddings: 10,
};
const CLASSES = labelSpace(SINGLE_LABEL, 'powerset', ['a', 'b']);
const HEADS = {
  'a softmax': { space: CLASSES, output: 'logits' },
  'a double softmax': { space: CLASSES, output: 'double-softmax' },
  'a sigmoid for each label': {
    space: labelSpace({ task: 'multilabel', targets: [] }, 'relevance', ['["a"]', '["b","c"]']),
    output: 'logits',
  },
  'a softmax for each target': {
    space: labelSpace({ task: 'multi-target', targets: ['x', 'y'] }, 'relevance', ['["a","b"]', '["b","a"]']),
    output: 'logits',
  },
} as const;
const MODELS = Object.entries(HEADS).flatMap(([head, rest], i) =>
  (['first', 'mean', 'target'] as const).map((pooling) => {
    const encoder = encoderConfigSchema.parse({ ...SIZES, model_type: i % 2 ? 'bert' : 'roberta' });
    return { name: `${head}, pooling ${pooling}`, model: { encoder, pooling, ...rest } };
  }),
);
for (const name of ['distilbert', 'mpnet', 'modernbert', 'deberta-v2']) {
  const encoder = await readEncoderConfig(
    join(import.meta.dirname, '../reference/training', name, 'config.json'),
  );
  MODELS.push({ name, model: { encoder, pooling: 'target', ...HEADS['a softmax'] } });
}

type Create = (bytes: Uint8Array, options: InferenceSession.SessionOptions) => Promise<InferenceSession>;
const runtime = InferenceSession as { create: Create };
const create = runtime.create.bind(runtime);
afterEach(() => vi.restoreAllMocks());

/** The file that `open` hands to the CUDA provider. */
async function fileOf(open: () => Promise<unknown>): Promise<ModelProto> {
  const spy = vi.spyOn(runtime, 'create').mockResolvedValue({} as InferenceSession);
  await open();
  const [bytes, { executionProviders }] = spy.mock.lastCall!;
  expect(executionProviders).toMatchObject([{ name: 'cuda' }]);
  return fromBinary(ModelProtoSchema, bytes);
}

async function filesOf(model: EncoderModel) {
  const weights = randomWeights(model, 1);
  const adapters = {
    model,
    weights: initialAdapters(
      { ...model, adapter: { rank: 2, layers: 'all', precision: 'fp32', encoder: '' } },
      1,
    ),
    frozen: randomEncoder(model.encoder, 1),
  };
  const training = (precision: Precision, changes = {}) => {
    const settings = { ...RECIPES.tuned, dropout: 0.25, encoderDropout: 0.1, precision };
    const examples = [{ tokens: Int32Array.of(1, 2), label: '' }];
    const setup = { model, weights, examples, settings, seed: 1, weightOf: () => 1, rateAt: () => 1 };
    return fileOf(() => createLearner({ ...setup, ...changes }, CUDA));
  };
  const folder = scratchFolder();
  const pretrained = { config: join(folder, 'config.json'), weights: join(folder, 'model.safetensors') };
  await writeFile(pretrained.config, JSON.stringify(model.encoder));
  await writeSafetensors(pretrained.weights, randomEncoder(model.encoder, 1));
  return {
    fp32: await training('fp32'),
    fp16: await training('fp16'),
    bf16: await training('bf16'),
    adapters: await training('fp32', adapters),
    int8Adapters: await training('int8', adapters),
    halfAdapters: await training('bf16', adapters),
    scorer: await fileOf(() => createScorer(model, weights, CUDA)),
    embedder: await fileOf(() => embedSequences(pretrained, [], openRuntime({ ...SILENT, ...CUDA }))),
  };
}

function faults(file: ModelProto): string[] {
  return [...new Set(placeNodes(file).flatMap(({ call, fault }) => (fault ? `${call}: ${fault}` : [])))];
}

test('every node of every graph has a CUDA kernel, and the table has no other row', async () => {
  const used = new Set<string>();
  for (const { name, model } of MODELS) {
    for (const [graph, file] of Object.entries(await filesOf(model))) {
      expect(faults(file), `${graph} with ${name}`).toEqual([]);
      for (const { op } of placeNodes(file)) used.add(op);
    }
  }
  expect([...used].sort()).toEqual([...KERNELS.keys()]);
});

test.each([
  ['fp16', 'float16'],
  ['bf16', 'bfloat16'],
] as const)(
  'in %s, the products with weights and those of attention are all in 16 bits',
  async (precision, type) => {
    const products = placeNodes((await filesOf(MODELS[0]!.model))[precision]).filter(({ op }) =>
      /Gemm|FusedMatMul/.test(op),
    );
    expect([...new Set(products.map(({ call }) => call))].sort()).toEqual([
      `Gemm(${type}, ${type})`,
      `Gemm(${type}, ${type}, ${type})`,
      `com.microsoft:FusedMatMul(${type}, ${type})`,
    ]);
  },
);

describe('roberta-base in bf16', () => {
  const encoder = encoderConfigSchema.parse(ROBERTA_BASE);
  const zeros = (shapes: Map<string, number[]>): Weights =>
    new Map(
      Array.from(shapes, ([name, shape]) => [
        name,
        { shape, data: new Float32Array(shape.reduce((a, b) => a * b)) },
      ]),
    );
  const { pooling, headForm } = RECIPES.tuned;
  const model = { encoder, pooling, headForm, ...HEADS['a softmax'] };
  const whole = zeros(familyOf(encoder).shapes(encoder));
  const adapter = { rank: 8, layers: 'all', precision: 'fp32', encoder: '' } as const;

  test.each([
    ['every weight', { weights: new Map([...whole, ...zeros(headShapes(768, 2, headForm))]) }],
    ['adapters', { weights: initialAdapters({ ...model, adapter }, 1), frozen: whole }],
  ])(
    'with %s, the host seldom waits, a step has few nodes, and no frozen weight is an input',
    async (_, start) => {
      const settings = { ...RECIPES.tuned, precision: 'bf16' } as const;
      const examples = [{ tokens: Int32Array.of(1, 2), label: '' }];
      const setup = {
        model,
        ...start,
        examples,
        settings,
        headRate: 2,
        seed: 1,
        weightOf: () => 1,
        rateAt: () => 1,
      };
      const { graph } = await fileOf(() => createLearner(setup, CUDA));
      expect(hostWaits(bodyOf(bodyOf(graph!)))).toBeLessThanOrEqual(20);
      expect(bodyOf(graph!).node.length).toBeLessThanOrEqual(700);
      expect(graph!.input.length).toBeLessThan(50);
    },
  );
});

test('a size that is computed on the device counts as a wait, and one from a shape does not', async () => {
  const list = listInput('int64');
  const waits = async (sizeOf: (x: Value) => Value) => {
    const outputs = loop(2, [list], (_, [x]) => [reshape(x!, [product(sizeOf(x!), 1)])]);
    return hostWaits(bodyOf((await fileOf(() => openSession([list], outputs, CUDA))).graph!));
  };
  expect(await waits((x) => apply('Shape', [x], { dtype: 'int64', shape: [1] }))).toBe(1);
  expect(await waits((x) => takeRows(x, integers([0])))).toBe(2);
});

// The CPU provider has no product in bf16, whose graph differs from fp16's only in the type and the loss scale.
test.each([
  ['fp32', 'fp32', 1e-5],
  ['fp16', 'fp32', 2e-2],
  ['int8', 'int8', 5e-3],
] as const)(
  "CUDA's %s graph, run by the CPU provider, gives the CPU's results in %s to %d",
  async (precision, own, limit) => {
    const exact = await takeSampleSteps({ device: 'cpu', threads: 1 }, { precision: own });
    vi.spyOn(runtime, 'create').mockImplementation((bytes, options) =>
      create(bytes, { ...options, executionProviders: ['cpu'] }),
    );
    const found = await takeSampleSteps(CUDA, { precision });
    expect(Math.max(...exact.map((value, i) => Math.abs(value - found[i]!)))).toBeLessThan(limit);
  },
);

test('an operator that CUDA lacks is found', async () => {
  const x = input('float32', [1]);
  const file = await fileOf(() => openSession([x], [apply('Acosh', [x], x)], CUDA));
  expect(faults(file)).toEqual(['Acosh(float): not in the table']);
});

test('a type or an opset that a kernel lacks is found, inside a loop too', async () => {
  const x = input('int64', [1]);
  const file = await fileOf(() =>
    openSession(
      [x],
      loop(2, [x], (_, [y]) => [apply('Relu', [y!], x)]),
      CUDA,
    ),
  );
  expect(faults(file)).toEqual(['Relu(int64): no kernel for T = int64']);
  file.opsetImport[0]!.version = 19n;
  expect(faults(file)).toContain('Loop(int64, bool, int64): no kernel for opset 19');
});
