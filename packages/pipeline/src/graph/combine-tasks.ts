import { runsFor } from '@threadwise/contracts';
import { holdoutFiles } from './data-files.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { output } from './graph.ts';
import { addCalibration, type AddProtocol, modelFilesOf, type Sample } from './model-tasks.ts';

export type Fitted = ReturnType<AddProtocol>;

/** Adds a run for each seed, of the members' runs with that seed. A run without a seed takes all their runs. */
export function addCombination(
  graph: GraphBuilder,
  members: Fitted[],
  { place, seeds }: Pick<Sample, 'place' | 'seeds'>,
): Fitted {
  const {
    heldOutIds,
    inputs: { statistics, folds },
  } = members[0]!;
  const { messages, items } = holdoutFiles(graph);
  const groups = folds ? { folds } : { messages: messages.validation, items: items.validation };

  const runs = seeds.map((seed) => {
    const at = seed === null ? place : `${place}/seed-${seed}`;
    const used = members.map(({ runs }) => runsFor(seed, runs, (run) => run.seed));
    const task = graph.task(
      'combine',
      at,
      { seed: seed ?? 0 },
      {
        members: used.map((own, m) => ({
          models: own.map((run) => output(run.task, 'model.json')),
          heldOut: own.map((run) => output(run.task, 'held-out.parquet')),
          ids: members[m]!.heldOutIds,
        })),
        items: items.train,
        groups,
      },
    );
    const predict = graph.task(
      'predict-combined',
      at,
      {},
      {
        ...modelFilesOf(task),
        members: used.map((own) => own.map(({ predictions }) => predictions)),
      },
    );
    return { seed, task, ...addCalibration(graph, 'combined', at, { task, predict, heldOutIds }) };
  });
  const scored = runs.map(({ history, predictions, saved }) => ({
    history,
    predictions,
    saved,
  }));
  return { inputs: { statistics, trials: [], ...(folds && { folds }), runs: scored }, runs, heldOutIds };
}
