/** The five stages of pipelines/<name>.yaml. Each makes what the store lacks up to itself, as `run --until` does. */
import type { Progress, Results } from '@threadwise/contracts';
import type { Stage } from '@threadwise/pipeline';
import { type Observer, runPipeline } from '@threadwise/runner';
import { openRun } from './open-run.ts';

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
  tasks: { id: string; stage: Stage; state: 'ran' | 'cached' | 'skipped' }[];
}

/** Reads, anonymises and splits the data. */
export async function ingest(name: string, options?: StageOptions): Promise<StageResult> {
  const { artifacts, tasks } = await runUntil('ingest', name, options);
  return { artifacts, tasks };
}

/** Renders and tokenises each system's input. */
export async function featurise(name: string, options?: StageOptions): Promise<StageResult> {
  const { artifacts, tasks } = await runUntil('featurise', name, options);
  return { artifacts, tasks };
}

/** Searches settings, trains each run, and predicts the test split. */
export async function train(name: string, options?: StageOptions): Promise<StageResult> {
  const { artifacts, tasks } = await runUntil('train', name, options);
  return { artifacts, tasks };
}

/** Scores and compares the systems. From here on, `loadModel` and `exportModel` find them. */
export async function evaluate(
  name: string,
  options?: StageOptions,
): Promise<StageResult & { results: Results }> {
  const { artifacts, tasks, results } = await runUntil('evaluate', name, options);
  return { artifacts, tasks, results: results! };
}

/** Writes the report. `report` is the path of its page. */
export async function report(
  name: string,
  options?: StageOptions,
): Promise<StageResult & { results: Results; report: string }> {
  const { artifacts, tasks, results, report: page } = await runUntil('report', name, options);
  return { artifacts, tasks, results: results!, report: page! };
}

async function runUntil(stage: Stage, name: string, options: StageOptions = {}) {
  const summary = await runPipeline(openRun(name, observerOf(options), options.workspace), stage);
  // Only sources and checks are "read", and they are no tasks.
  return { ...summary, tasks: summary.tasks as StageResult['tasks'] };
}

export function observerOf(options: StageOptions): Observer {
  const ignore = () => undefined;
  const { onProgress = ignore, onWarning = (text: string) => process.emitWarning(text) } = options;
  return { started: ignore, log: ignore, progress: onProgress, warn: onWarning };
}
