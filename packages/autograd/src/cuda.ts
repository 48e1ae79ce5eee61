/** What ONNX Runtime's CUDA provider needs, and what to do about each thing that is missing. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

export interface CudaSetup {
  /** Such as "linux/x64". */
  platform: string;
  /** Each GPU's name, memory and driver version; null without a working driver. */
  gpus: string[] | null;
  /** Each GPU's compute capability, if the driver is new enough to say. */
  capabilities: number[];
  providerInstalled: boolean;
  /** Those that the provider links, and the loader cannot find. */
  missingLibraries: string[];
}

export interface Lack {
  what: string;
  remedy: string;
}

export const describeLack = ({ what, remedy }: Lack): string => `${what}. ${remedy}`;

const LIBRARY_REMEDY =
  'Install CUDA 13 and cuDNN 9 (on a cluster, load their modules), and put their folders in LD_LIBRARY_PATH.';

/** Where the runtime looks for its providers. */
export function providerFolder(): string {
  const runtime = dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json'));
  return join(runtime, 'bin/napi-v6/linux/x64');
}

/** It starts nothing on a GPU, which may be someone else's. */
export async function findCudaSetup(): Promise<CudaSetup> {
  const provider = join(providerFolder(), 'libonnxruntime_providers_cuda.so');
  const query = (fields: string) => linesOf('nvidia-smi', `--query-gpu=${fields}`, '--format=csv,noheader');
  const [gpus, providerInstalled] = [await query('name,memory.total,driver_version'), existsSync(provider)];
  const links = providerInstalled ? await linesOf('ldd', provider) : null;
  return {
    platform: `${process.platform}/${process.arch}`,
    gpus,
    capabilities: (gpus && (await query('compute_cap')))?.map(Number) ?? [],
    providerInstalled,
    // The driver brings libcuda, and is named itself.
    missingLibraries: [
      ...new Set(links?.flatMap((line) => /(lib(?!cuda\.)\S+) => not found/.exec(line)?.[1] ?? [])),
    ],
  };
}

function linesOf(program: string, ...args: string[]): Promise<string[] | null> {
  return promisify(execFile)(program, args).then(
    ({ stdout }) => stdout.split('\n').filter(Boolean),
    () => null,
  );
}

/** The provider has machine code for 7.5, 8.x, 9.0 and 12.x, and none that a driver could translate for others. */
const isSupported = (capability: number) =>
  (capability >= 7.5 && capability < 10) || Math.floor(capability) === 12;

/** What can be seen to be missing without loading the provider. */
export function lacksOf({
  platform,
  gpus,
  capabilities,
  providerInstalled,
  missingLibraries,
}: CudaSetup): Lack[] {
  if (platform !== 'linux/x64') {
    const remedy = 'Use Linux on x64, which may be WSL 2, or device: webgpu.';
    return [{ what: `onnxruntime-node has no CUDA provider for ${platform}`, remedy }];
  }
  const lacks: Lack[] = [];
  if (!gpus?.length) {
    lacks.push({
      what: 'no NVIDIA GPU was found',
      remedy:
        "Install NVIDIA's driver, until `nvidia-smi` lists the GPU. In a container, start it with `--gpus all`.",
    });
  }
  if (capabilities.length > 0 && !capabilities.some(isSupported)) {
    lacks.push({
      what: `the CUDA provider does not support ${gpus![0]!.split(',')[0]!}, of compute capability ${capabilities[0]!.toFixed(1)}`,
      remedy: 'It needs 7.5, 8.x, 9.0 or 12.x. Try device: webgpu.',
    });
  }
  if (!providerInstalled)
    lacks.push({
      what: "ONNX Runtime's CUDA provider is not installed",
      remedy: 'Run "npx threadwise get-cuda".',
    });
  if (missingLibraries.length > 0)
    lacks.push({
      what: `the CUDA provider cannot find ${missingLibraries.join(', ')}`,
      remedy: LIBRARY_REMEDY,
    });
  return lacks;
}

/** From the runtime's error. It loads cuDNN only when a kernel first needs it, so the loader cannot tell of that. */
export function lackIn(error: string): Lack {
  if (/cudnn.*(unavailable|not available|cannot open)/is.test(error))
    return { what: 'the CUDA provider cannot find libcudnn.so.9', remedy: LIBRARY_REMEDY };
  return {
    what: `the CUDA provider failed (${error.trim().split('\n')[0]!})`,
    remedy: 'Check the number of the GPU, CUDA_VISIBLE_DEVICES, and that the driver is version 580 or later.',
  };
}
