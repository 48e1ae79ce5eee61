import { join } from 'node:path';
import { type Results, RESULTS } from '@threadwise/contracts';
import { EVALUATE, output, REPORT, type Stage, upToStage } from '@threadwise/pipeline';
import { readJson } from '@threadwise/tables';
import type { Recorded } from '../history/record.ts';
import { layOutArtifacts } from './artifacts.ts';
import { execute } from './execute.ts';
import { artifactsFolder } from './manifest.ts';
import { fileOf, type Outcome } from './outcome.ts';
import type { Run } from './run.ts';

export interface RunSummary {
  tasks: { id: string; stage: Stage; state: Outcome['state'] }[];
  artifacts: string;
  /** Null if the run stopped at an earlier stage. */
  results: Results | null;
  report: string | null;
  /** Null without results. */
  history: Recorded | null;
}

/** Reads the sources afresh, makes what the store lacks up to `stage`, and lays out the artifacts. */
export async function runPipeline(run: Run, stage: Stage): Promise<RunSummary> {
  const nodes = upToStage(run.graph, stage);
  const outcomes = await execute(run, nodes, { warn: true });
  await layOutArtifacts(run.pipeline, { ...run.graph, nodes }, outcomes);
  const artifacts = artifactsFolder(run.pipeline);
  const results = outcomes.has(EVALUATE)
    ? await readJson(fileOf(outcomes, output(EVALUATE, 'results.json')).path, RESULTS)
    : null;
  return {
    tasks: nodes
      .filter(({ type }) => type === 'task')
      .map(({ id, stage }) => ({ id, stage, state: outcomes.get(id)!.state })),
    artifacts,
    results,
    report: outcomes.has(REPORT) ? join(artifacts, 'report', 'index.html') : null,
    // Loaded on demand, since it scores predictions.
    history: results && (await (await import('../history/record.ts')).record(run, outcomes, results)),
  };
}
