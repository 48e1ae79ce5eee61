/**
 * A node with no CUDA kernel would silently run on the host, with a copy each way. These are the files that the
 * runtime is handed for `device: cuda`. The MTL nets and int8 prediction always run on the CPU.
 */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromBinary } from '@bufbuild/protobuf';
import { apply, input, loop, openSession } from '@threadwise/autograd';
import { encoderConfigSchema, type EncoderModel, RECIPES, SILENT, SINGLE_LABEL } from '@threadwise/contracts';
import { labelSpace } from '@threadwise/labels';
import {
  createLearner,
  createScorer,
  embedSequences,
  initialAdapters,
  openRuntime,
  randomEncoder,
  randomWeights,
  takeSampleSteps,
  writeSafetensors,
} from '@threadwise/models';
import { type ModelProto, ModelProtoSchema } from 'onnx-buf';
import { InferenceSession } from 'onnxruntime-node';
import { afterEach, expect, test, vi } from 'vitest';
import { KERNELS, placeNodes } from '../support/cuda-kernels.ts';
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
  const training = (precision: 'fp32' | 'fp16', changes = {}) => {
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
    adapters: await training('fp32', adapters),
    halfAdapters: await training('fp16', adapters),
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

test('in fp16, the products with weights and those of attention are all in 16 bits', async () => {
  const products = placeNodes((await filesOf(MODELS[0]!.model)).fp16).filter(({ op }) =>
    /Gemm|FusedMatMul/.test(op),
  );
  expect([...new Set(products.map(({ call }) => call))].sort()).toEqual([
    'Gemm(float16, float16)',
    'Gemm(float16, float16, float16)',
    'com.microsoft:FusedMatMul(float16, float16)',
  ]);
});

test("CUDA's fp16 graph is valid: the CPU provider runs it, to nearly the results of fp32", async () => {
  const exact = await takeSampleSteps({ device: 'cpu', threads: 1 });
  vi.spyOn(runtime, 'create').mockImplementation((bytes, options) =>
    create(bytes, { ...options, executionProviders: ['cpu'] }),
  );
  const mixed = await takeSampleSteps(CUDA, { precision: 'fp16' });
  // The tolerance of `threadwise doctor`.
  expect(Math.max(...exact.map((value, i) => Math.abs(value - mixed[i]!)))).toBeLessThan(2e-2);
});

test('an operator that CUDA lacks is found', async () => {
  const { model } = MODELS[0]!;
  const int8 = await fileOf(() =>
    createScorer(model, new Map(), { ...CUDA, precision: 'int8' }, randomWeights(model, 1)),
  );
  expect(faults(int8)).toContainEqual(expect.stringMatching(/MatMulIntegerToFloat.*: not in the table/));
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
