/** What ONNX Runtime's CUDA provider needs, and what to do about each thing that is missing. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';

export interface CudaSetup {
  /** Such as "linux/x64". */
  platform: string;
  /** Each GPU's name, memory and driver version; null without a working driver. */
  gpus: string[] | null;
  provider: { installed: boolean; installCommand: string };
}

export interface Lack {
  what: string;
  remedy: string;
}

export async function findCudaSetup(): Promise<CudaSetup> {
  const query = ['--query-gpu=name,memory.total,driver_version', '--format=csv,noheader'];
  const gpus = await promisify(execFile)('nvidia-smi', query).then(
    ({ stdout }) => stdout.split('\n').filter(Boolean),
    () => null,
  );
  const runtime = dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json'));
  const installer = relative('.', join(runtime, 'script/install.js'));
  const provider = {
    installed: existsSync(join(runtime, 'bin/napi-v6/linux/x64/libonnxruntime_providers_cuda.so')),
    installCommand: `ONNXRUNTIME_NODE_INSTALL=cuda12 node ${shellWord(installer)}`,
  };
  return { platform: `${process.platform}/${process.arch}`, gpus, provider };
}

/** What can be seen to be missing without loading the provider. */
export function lacksOf({ platform, gpus, provider }: CudaSetup): Lack[] {
  if (platform !== 'linux/x64') {
    return [
      {
        what: `onnxruntime-node has no CUDA provider for ${platform}`,
        remedy: 'Use Linux on x64, which may be WSL 2.',
      },
    ];
  }
  const lacks: Lack[] = [];
  if (!gpus?.length) {
    lacks.push({
      what: 'no NVIDIA GPU was found',
      remedy:
        "Install NVIDIA's driver, until `nvidia-smi` lists the GPU. In a container, start it with `--gpus all`.",
    });
  }
  if (!provider.installed) {
    lacks.push({
      what: "ONNX Runtime's CUDA provider is not installed",
      remedy: `Fetch it with: ${provider.installCommand}`,
    });
  }
  return lacks;
}

/** From the runtime's error on opening a session. The loader's words name the CUDA version that this build needs. */
export function lackIn(error: string): Lack {
  const library = /(lib[\w-]+\.so[.\d]*): cannot open shared object/.exec(error)?.[1];
  if (library) {
    return {
      what: `the CUDA provider needs ${library}, which was not found`,
      remedy:
        'Install the CUDA toolkit or cuDNN that has it (on a cluster, load its module), and put its folder in LD_LIBRARY_PATH.',
    };
  }
  return {
    what: `the CUDA provider failed to start (${error.trim().split('\n')[0]!})`,
    remedy:
      'Check the number of the GPU, CUDA_VISIBLE_DEVICES, and that the driver is as new as the CUDA toolkit.',
  };
}

function shellWord(text: string): string {
  return /^[\w./@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
