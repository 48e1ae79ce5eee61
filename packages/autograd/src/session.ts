import { type Device, type Precision, UserError } from '@threadwise/contracts';
import { type Session, sharingMemory } from './device-memory.ts';
import { toOnnxModel } from './onnx-model.ts';
import { rewriteFor } from './precision.ts';
import { providerOf } from './providers.ts';
import type { Rewrite } from './rewrites.ts';
import { dataTypeOf, type Value } from './value.ts';

export interface SessionOptions {
  device: Device;
  /** All cores when absent. */
  threads?: number | undefined;
  /** Of the matrix products; fp32 when absent. */
  precision?: Precision | undefined;
}

interface GraphOptions {
  rewrites?: readonly Rewrite[];
  /** Whether the runtime keeps freed memory in a pool of its own, where nothing else can use it. */
  arena?: boolean;
}

/** Compiles the graph from `inputs` to `outputs`, which must be floats. */
export async function openSession(
  inputs: readonly Value[],
  outputs: readonly Value[],
  { device, threads, precision = 'fp32' }: SessionOptions,
  { rewrites = [], arena = true }: GraphOptions = {},
): Promise<Session> {
  // The library reads this once, as it loads; hence the late import.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const provider = providerOf(device);
  for (const [name, value] of Object.entries(provider.environment ?? {})) process.env[name] ??= value;
  const ort = await import('onnxruntime-node').catch(refuseMachine);
  // Whatever it would log as an error, it also throws.
  ort.env.logLevel = 'fatal';
  return sharingMemory(device, async () => {
    const { bytes, externalData, inputNames, outputNames } = toOnnxModel(inputs, outputs, {
      rewrites: [...rewrites, rewriteFor(precision, device), ...provider.rewrites],
      external: true,
    });
    const session = await ort.InferenceSession.create(bytes, {
      executionProviders: [provider.config],
      externalData,
      intraOpNumThreads: threads ?? 0,
      // The graph is written as it should run. Folding would turn each buffer of zeros into a stored constant.
      graphOptimizationLevel: 'disabled',
      // Shapes change with every micro-batch, so a remembered layout would never be used again.
      enableMemPattern: false,
      enableCpuMemArena: arena,
      logSeverityLevel: 4,
      extra: { session: { set_denormal_as_zero: '1', use_deterministic_compute: '1' } },
    });
    return {
      async run(tensors) {
        const feeds = tensors.map(({ data, shape }, i) => {
          const tensor = new ort.Tensor(dataTypeOf({ data, shape }), data, shape);
          return [inputNames[i]!, tensor] as const;
        });
        const results = await session.run(Object.fromEntries(feeds));
        return outputNames.map((name) => ({
          data: results[name]!.data as Float32Array,
          shape: results[name]!.dims,
        }));
      },
      release: () => session.release(),
    };
  });
}

function refuseMachine(error: unknown): never {
  throw new UserError(
    `ONNX Runtime does not load on this machine (${process.platform}, ${process.arch}): ` +
      `${(error as Error).message.split('\n')[0]!}\nIt needs Linux with glibc 2.28 or later, or Windows, ` +
      'on x64 or arm64; or a Mac with Apple silicon, and Node.js for arm64.',
  );
}
