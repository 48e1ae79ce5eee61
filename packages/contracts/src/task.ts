export interface Progress {
  /** What is being counted, such as "epoch 2 of 4" or "downloading model.safetensors". */
  activity: string;
  unit: 'step' | 'item' | 'fit' | 'byte';
  done: number;
  total: number;
  loss?: number;
  tokensPerSecond?: number;
  secondsLeft?: number;
}

export type Device = 'cpu' | 'cuda' | `cuda:${number}` | 'webgpu';

/** Of matrix products. The 16-bit ones are for training on CUDA, and int8 is for frozen weights on a CPU. */
export type Precision = 'fp32' | 'bf16' | 'fp16' | 'int8';

/** What a task may use besides its settings and input files. None of it enters the task's key. */
export interface TaskContext {
  device: Device;
  /** Threads for ONNX Runtime; all cores when absent. */
  threads?: number;
  progress: (progress: Progress) => void;
  /** A line for the user that stays on the screen, such as an epoch's validation score. */
  log: (message: string) => void;
  /** Facts that are kept beside the result and apart from it: the device used, threads, rates. */
  record: (facts: Record<string, string | number>) => void;
  /** Where a long task keeps its state, to go on from it after a stop or a crash. */
  checkpoint?: Checkpoint;
}

export interface Checkpoint {
  /** Only tasks with this task's key use it. The caller removes it once the result is stored. */
  file: string;
  everySeconds: number;
  /** Asks the task to save its state and throw the signal's reason. */
  stop: AbortSignal;
}

/**
 * A unit of a stage: a function from settings (plain JSON) and input files (their paths, in a plain nested
 * structure) to files in the empty folder `out`. Equal settings and input bytes give equal output bytes.
 */
export type Task<Settings, Inputs> = (
  settings: Settings,
  inputs: Inputs,
  out: string,
  context: TaskContext,
) => Promise<void>;

/** The context for running a task outside a pipeline. */
export const SILENT: TaskContext = {
  device: 'cpu',
  progress: () => undefined,
  log: () => undefined,
  record: () => undefined,
};
