import { join } from 'node:path';
import { RESULTS, type Results } from '@threadwise/contracts';
import { EVALUATE, output, REPORT, type Stage, upToStage } from '@threadwise/pipeline';
import { readJson } from '@threadwise/tables';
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
}

/** Reads the sources afresh, makes what the store lacks up to `stage`, and lays out the artifacts. */
export async function runPipeline(run: Run, stage: Stage): Promise<RunSummary> {
  const nodes = upToStage(run.graph, stage);
  const outcomes = await execute(run, nodes, { warn: true });
  await layOutArtifacts(run.pipeline, { ...run.graph, nodes }, outcomes);
  const artifacts = artifactsFolder(run.pipeline);
  return {
    tasks: nodes
      .filter(({ type }) => type === 'task')
      .map(({ id, stage }) => ({ id, stage, state: outcomes.get(id)!.state })),
    artifacts,
    results: outcomes.has(EVALUATE)
      ? await readJson(fileOf(outcomes, output(EVALUATE, 'results.json')).path, RESULTS)
      : null,
    report: outcomes.has(REPORT) ? join(artifacts, 'report', 'index.html') : null,
  };
}
