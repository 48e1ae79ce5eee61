/** The five stages of pipelines/<name>.yaml. Each makes what the store lacks up to itself, as `run --until` does. */
import type { Progress, Results } from '@threadwise/contracts';
import { buildGraph, findWorkspace, loadPipeline, runPipeline, type Stage } from '@threadwise/pipeline';
import { builtPrograms } from './programs.ts';

export interface StageOptions {
  /** A folder in the workspace that holds the pipeline; by default the current one. */
  workspace?: string;
  onProgress?: (task: string, progress: Progress) => void;
  /** By default, `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

export interface StageResult {
  /** The folder that holds the outputs, with a folder for each stage. */
  artifacts: string;
  tasks: { id: string; stage: Stage; state: string }[];
}

/** Reads, anonymises and splits the data. */
export function ingest(name: string, options?: StageOptions): Promise<StageResult> {
  return runUntil('ingest', name, options);
}

/** Renders and tokenises each system's input. */
export function featurise(name: string, options?: StageOptions): Promise<StageResult> {
  return runUntil('featurise', name, options);
}

/** Searches settings, trains each run, and predicts the test split. */
export function train(name: string, options?: StageOptions): Promise<StageResult> {
  return runUntil('train', name, options);
}

/** Scores and compares the systems. From here on, `loadModel` and `exportModel` find them. */
export async function evaluate(
  name: string,
  options?: StageOptions,
): Promise<StageResult & { results: Results }> {
  const { results, ...rest } = await runUntil('evaluate', name, options);
  return { ...rest, results: results! };
}

/** Writes the report. `report` is the path of its page. */
export async function report(
  name: string,
  options?: StageOptions,
): Promise<StageResult & { results: Results; report: string }> {
  const { results, report: page, ...rest } = await runUntil('report', name, options);
  return { ...rest, results: results!, report: page! };
}

async function runUntil(stage: Stage, name: string, options: StageOptions = {}) {
  const ignore = () => undefined;
  const { workspace = '.', onProgress = ignore, onWarning = (text) => process.emitWarning(text) } = options;
  const pipeline = loadPipeline(findWorkspace(workspace), name);
  const observer = { started: ignore, log: ignore, progress: onProgress, warn: onWarning };
  return runPipeline({ pipeline, graph: buildGraph(pipeline), programs: builtPrograms(), observer }, stage);
}
