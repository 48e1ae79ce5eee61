import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chooseDevice, whyNot } from '@threadwise/autograd';
import { takeSampleSteps, timeSampleSteps } from '@threadwise/models';
import { judgeWebgpu } from '@threadwise/runner';
import { InferenceSession } from 'onnxruntime-node';
import { describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { createWorkspace } from '../support/workspace.ts';

const { VK_DRIVER_FILES, LD_LIBRARY_PATH } = process.env;
const hasAdapter = (await whyNot('webgpu')).length === 0;

test.runIf(VK_DRIVER_FILES)('webgpu has an adapter, since a Vulkan driver is named', () => {
  expect(hasAdapter).toBe(true);
});

test.skipIf(hasAdapter)('without an adapter, a run on webgpu says so and does not fall back', async () => {
  await expect(chooseDevice('webgpu')).rejects.toThrow(/cannot be used:\n {2}- WebGPU found no adapter/);
});

describe.runIf(hasAdapter)('on webgpu', () => {
  test.each([
    { precision: 'fp32', pooling: 'first' },
    { precision: 'int8', pooling: 'target' },
  ] as const)('with %j, the CPU is left only indices and the loops', async (changes) => {
    const folder = scratchFolder();
    type Create = (bytes: Uint8Array, options: InferenceSession.SessionOptions) => Promise<InferenceSession>;
    const runtime = InferenceSession as { create: Create };
    const create = runtime.create.bind(runtime);
    const spy = vi.spyOn(runtime, 'create').mockImplementation(async (bytes, options) => {
      const profileFilePrefix = join(folder, String(spy.mock.calls.length));
      return create(bytes, { ...options, enableProfiling: true, profileFilePrefix });
    });
    await takeSampleSteps({ device: 'webgpu' }, changes).finally(() => spy.mockRestore());

    type Event = { args?: { provider?: string; op_name: string; output_type_shape?: object[] } };
    const profiles = readdirSync(folder).map(
      (file) => JSON.parse(readFileSync(join(folder, file), 'utf8')) as Event[],
    );
    expect(profiles).toHaveLength(2);
    const opsOn = (provider: string) =>
      new Set(
        profiles
          .flat()
          .flatMap(({ args }) =>
            args?.provider === provider && args.output_type_shape?.some((type) => 'float' in type)
              ? args.op_name
              : [],
          ),
      );
    expect([...opsOn('WebGpuExecutionProvider')]).toEqual(
      expect.arrayContaining(['Gemm', 'MatMul', 'Softmax', 'LayerNormalization']),
    );
    // Cast turns indices into floats.
    expect([...opsOn('CPUExecutionProvider')].sort()).toEqual(['Cast', 'Loop']);
  });

  test('a pipeline of int8 adapters learns, says how it multiplies, and predicts as the CPU does', async () => {
    const workspace = await createWorkspace();
    Object.assign(workspace.env, { VK_DRIVER_FILES, LD_LIBRARY_PATH });
    const rows = Array.from({ length: 300 }, (_, i) =>
      [i, `${i % 2 ? 'a' : 'b'} ${i % 60} ${Math.floor(i / 60)}`, i % 2 ? 'odd' : 'even'].join(),
    );
    workspace.write('data/letters.csv', ['id,text,label', ...rows].join('\n'));
    workspace.writePipeline('gpu', {
      data: { path: 'data/letters.csv' },
      inputs: ['single'],
      train: { adapter: { rank: 4 }, precision: 'int8', learningRate: 1e-2, maxEpochs: 2 },
      device: 'webgpu',
    });
    const { code, stderr } = await workspace.threadwise('run', 'gpu');
    expect(code, stderr).toBe(0);
    expect(stderr).toContain('webgpu has no int8 products, so it rounds as int8 does');
    const { systems } = await workspace.results('gpu');
    expect(systems.find(({ name }) => name === 'single')!.macroF1.mean).toBeGreaterThan(90);
    expect(workspace.read('artifacts/gpu/report/index.html')).toContain('webgpu');

    const labelsOn = async (device: string) => {
      const { stdout } = await workspace.threadwise(
        'predict',
        'gpu',
        'data/letters.csv',
        '--json',
        '--device',
        device,
      );
      return stdout
        .trim()
        .split('\n')
        .map((line) => (JSON.parse(line) as { label: string }).label);
    };
    const labels = await labelsOn('webgpu');
    expect(new Set(labels)).toEqual(new Set(['odd', 'even']));
    expect(labels).toEqual(await labelsOn('cpu'));
  });

  test.runIf(VK_DRIVER_FILES?.includes('lvp_icd'))('auto does not take a software adapter', async () => {
    const [webgpu, cpu] = [await timeSampleSteps('webgpu'), await timeSampleSteps('cpu')];
    // Even if the clock had favoured it.
    const { faster, reason } = judgeWebgpu({ cpu, webgpu: { ...webgpu, seconds: cpu.seconds / 10 } });
    expect([faster, reason]).toEqual([false, expect.stringContaining('software adapter')]);
  });
});
