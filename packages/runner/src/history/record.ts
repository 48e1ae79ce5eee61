import type { Results } from '@threadwise/contracts';
import { EVALUATE } from '@threadwise/pipeline';
import type { Outcomes } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { type Diff, diffRuns } from './diff-runs.ts';
import { logToMlflow } from './mlflow.ts';
import { rememberRun } from './remember.ts';

export interface Recorded {
  /** Its number among the remembered runs. */
  run: number;
  /** False if its results are those of the last run. */
  isNew: boolean;
  /** From the run before, if it is new and there is one. */
  diff: Diff | null;
}

/** Remembers a run that has reached its results, and logs it. */
export async function record(run: Run, outcomes: Outcomes, results: Results): Promise<Recorded> {
  const { number, isNew, hasEarlier } = await rememberRun(run, outcomes, results);
  if (run.pipeline.mlflow) await logToMlflow(run, number, outcomes.get(EVALUATE)!.key!, results);
  return { run: number, isNew, diff: hasEarlier ? await diffRuns(run.pipeline, {}) : null };
}
