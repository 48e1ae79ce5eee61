import { ingests, type Stage, type TaskKind, upToStage } from '@threadwise/pipeline';
import { findRecord, withScratch } from '@threadwise/store';
import { dataWarnings } from '../run/check-data.ts';
import { withoutLogs } from '../run/failures.ts';
import { storedOutcome } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import { estimate, type Estimate, type Rate } from './estimates.ts';
import { findMoves, type Move } from './moves.ts';
import { type Finding, readLastRun, survey } from './survey.ts';

export interface PlannedTask extends Pick<Finding, 'state' | 'reason'>, Estimate {
  id: string;
  kind: TaskKind;
  stage: Stage;
}

export interface Plan {
  tasks: PlannedTask[];
  /** Since the pipeline's last run. */
  moves: Move[];
  rates: Rate[];
}

export interface PlanOptions {
  until: Stage;
  /** Whether an encoder that no earlier run here has timed is timed now. */
  measure: boolean;
}

const FREE: Estimate = { tokens: 0, seconds: 0, bytes: 0 };

/** What a run would do. It adds no result to the store, so asking twice gives the same states. */
export async function planPipeline(run: Run, { until, measure }: PlanOptions): Promise<Plan> {
  const { store, executor } = run.pipeline;
  const nodes = upToStage(run.graph, until);
  const last = await readLastRun(run.pipeline);
  return withScratchStore(run, async (ahead) => {
    const surveyed = await survey(run, ahead, nodes, last);
    const { findings, outcomes } = surveyed;
    for (const warning of await dataWarnings(run.graph, nodes, outcomes)) run.observer.warn(warning);
    // A cluster's speed cannot be measured from here.
    const timer = measure && executor === 'local' ? ahead : undefined;
    const { estimates, rates } = await estimate({ run, ahead: timer, last }, surveyed);
    const moves: Move[] = [];
    for (const { id } of ingests(run.graph)) {
      const before = last.has(id) && (await findRecord(store, last.get(id)!.key));
      if (before)
        moves.push(
          ...(await findMoves(storedOutcome(store, before, 'cached').files, outcomes.get(id)!.files)),
        );
    }
    return {
      tasks: findings.map(({ node: { id, kind, stage }, state, reason }) => ({
        id,
        kind,
        stage,
        state,
        reason,
        ...(estimates.get(id) ?? FREE),
      })),
      moves,
      rates,
    };
  });
}

/** It lies inside the real store, which has room for such files and is already trusted with the messages. */
async function withScratchStore<T>(run: Run, work: (ahead: Run) => Promise<T>): Promise<T> {
  try {
    return await withScratch(run.pipeline.store, 'plan', (store) =>
      work({ ...run, pipeline: { ...run.pipeline, store } }),
    );
  } catch (error) {
    if (error instanceof Error) error.message = withoutLogs(error.message);
    throw error;
  }
}
