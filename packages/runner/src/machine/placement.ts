import { type EncoderConfig, type PipelineFile, type TrainSettings, UserError } from '@threadwise/contracts';

/** Beyond this, more runs make better use of cores than more threads. */
const MAX_THREADS = 8;
/** What is set aside for a task without an encoder, which may hold a whole corpus. */
const LIGHT_BYTES = 2e9;

/** What tasks may use of a machine. */
export interface Machine {
  cores: number;
  bytes: number;
  /** As CUDA_VISIBLE_DEVICES names them. */
  gpus: string[];
  maxRuns?: number;
  runThreads?: number;
}

export type Need = { heavy: false } | { heavy: true; bytes: number; device: PipelineFile['device'] };

/** What a running task holds. */
export interface Share {
  heavy: boolean;
  threads: number;
  bytes: number;
  gpu?: string;
}

/**
 * The share that a task gets beside those `taken`, or null if it must wait. A task that is alone always starts.
 * Light tasks are short, so they count only against each other, and never wait hours for a run.
 */
export function place(machine: Machine, taken: Share[], need: Need): Share | null {
  const others = taken.filter(({ heavy }) => heavy === need.heavy);
  const share = need.heavy
    ? shareOfRun(machine, others, need)
    : { heavy: false, threads: 1, bytes: LIGHT_BYTES };
  if (share === null || others.length === 0) return share;
  const total = (key: 'threads' | 'bytes') => others.reduce((sum, other) => sum + other[key], share[key]);
  const full = need.heavy && others.length >= (machine.maxRuns ?? Infinity);
  return full || total('threads') > machine.cores || total('bytes') > machine.bytes ? null : share;
}

function shareOfRun(
  machine: Machine,
  others: Share[],
  { bytes, device }: Need & { heavy: true },
): Share | null {
  const gpus = usableGpus(machine.gpus, device);
  // WebGPU has one adapter. Where CUDA is asked for and was not found, a task looks for itself, and says what is wrong.
  const goesAlone = device === 'webgpu' || (gpus.length === 0 && device.startsWith('cuda'));
  if (goesAlone && others.length > 0) return null;
  const places = goesAlone ? 1 : gpus.length || Math.ceil(machine.cores / MAX_THREADS);
  const runs = Math.min(places, machine.maxRuns ?? Infinity);
  const threads = machine.runThreads ?? Math.max(1, Math.min(MAX_THREADS, Math.floor(machine.cores / runs)));
  if (gpus.length === 0) return { heavy: true, threads, bytes };
  const gpu = gpus.find((name) => !others.some((other) => other.gpu === name));
  return gpu === undefined ? null : { heavy: true, threads, bytes, gpu };
}

/** Never one that is not among `gpus`: the user may have hidden it, and it may be someone else's. */
function usableGpus(gpus: string[], device: PipelineFile['device']): string[] {
  if (device === 'cpu' || device === 'webgpu') return [];
  if (device === 'auto' || device === 'cuda' || gpus.length === 0) return gpus;
  const gpu = gpus[Number(device.slice('cuda:'.length))];
  if (gpu !== undefined) return [gpu];
  throw new UserError(
    `There is no device ${device}. Its number counts from 0 among the GPUs that may be used, of which there ` +
      `${gpus.length === 1 ? 'is 1' : `are ${gpus.length}`}. Change \`device\`, machine.gpus or CUDA_VISIBLE_DEVICES.`,
  );
}

/** A run's peak memory: a line through those of roberta-base and MiniLM, with their whole vocabularies trained. */
export function estimateBytes(
  config: Pick<EncoderConfig, 'hidden_size' | 'intermediate_size' | 'num_hidden_layers' | 'vocab_size'>,
  train?: TrainSettings,
): number {
  const width = config.hidden_size;
  const layerWeights = config.num_hidden_layers * (4 * width * width + 2 * width * config.intermediate_size);
  const bytesPerWeight = !train?.adapterRank ? 70 : train.precision === 'int8' ? 14 : 20;
  return 1.2e9 + bytesPerWeight * layerWeights + 4 * config.vocab_size * width;
}
