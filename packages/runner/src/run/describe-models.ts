import { type StoredModel, STRUCTURE_NEEDS } from '@threadwise/contracts';
import { inTurn } from '@threadwise/lists';
import { dataOf, type Graph, output, type Pipeline, type Source } from '@threadwise/pipeline';
import { countAdvised } from '../history/advised.ts';
import { describeData } from './describe-data.ts';
import { fileOf, type Outcomes, readSummary } from './outcome.ts';

/** What each model of a run is. It is saved with the results, since the pipeline file and the data may be edited later. */
export async function describeModels(
  pipeline: Pipeline,
  graph: Graph,
  outcomes: Outcomes,
): Promise<StoredModel[]> {
  const advised = await countAdvised(pipeline, graph, outcomes);
  const trained = graph.trained.filter(({ runs }) => outcomes.get(runs[0]!.task)!.state !== 'skipped');
  return inTurn(trained, async ({ encoder: id, frozen, runs, ...model }) => {
    const subset = model.subset ?? undefined;
    const source = graph.nodes.find((node): node is Source & { kind: 'encoder' } => node.id === id);
    const digest = (file: string) => fileOf(outcomes, output(id!, file)).digest;
    const summary = await readSummary(outcomes, subset);
    return {
      ...model,
      ...(model.kind === 'structure' && {
        needs: STRUCTURE_NEEDS.filter((need) => summary.features.includes(need)),
      }),
      ...describeData(outcomes.get(dataOf(subset))!.data!.settings, summary),
      advisedTestLabels: advised?.find((part) => part.subset === model.subset && part.items > 0)?.items,
      encoder: source
        ? {
            name: source.encoder,
            digests: {
              config: digest('config'),
              tokenizer: digest('tokenizer'),
              weights: frozen ? digest('weights') : undefined,
            },
          }
        : null,
      runs: runs.map(({ seed, task }) => ({ seed, id: task, key: outcomes.get(task)!.key! })),
    };
  });
}
