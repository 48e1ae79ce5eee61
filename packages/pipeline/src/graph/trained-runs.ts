import * as z from 'zod';
import type { TaskKind } from '../task-kinds.ts';
import { type Graph, withAncestors } from './graph.ts';

/** A run, with the ids of the tasks that a model is put together from. */
export const trainedRunSchema = z.object({
  system: z.string(),
  subset: z.string().nullable(),
  seed: z.int().nullable(),
  task: z.string(),
  ingest: z.string(),
  /** The task that made its tokens, and the encoder as the pipeline file named it. */
  tokens: z.object({ task: z.string(), encoder: z.string() }).optional(),
  /** The task that ran a frozen encoder. */
  embed: z.string().optional(),
});

export type TrainedRun = z.infer<typeof trainedRunSchema>;

/**
 * An id means a task only within one graph: equal work is merged, and names that clash are numbered. So these are
 * saved with the results, and never taken from a pipeline file that may have been edited since.
 */
export function trainedRuns(graph: Graph): TrainedRun[] {
  return graph.runs.map((run) => {
    const ancestors = withAncestors(graph, ({ id }) => id === run.task);
    // Every run waits for the checks of all subsets, so their ingests are among its ancestors too.
    const idOf = (kind: TaskKind) =>
      ancestors.find(
        (node) => node.type === 'task' && node.kind === kind && (node.subset ?? null) === run.subset,
      )?.id;
    const source = ancestors.find((node) => node.type === 'source' && node.kind === 'encoder');
    return {
      ...run,
      ingest: idOf('ingest')!,
      tokens: source && { task: idOf('featurise') ?? idOf('sentences')!, encoder: source.encoder },
      embed: idOf('embed'),
    };
  });
}
