import {
  type DataSettings,
  type DataSummary,
  type StoredModel,
  STRUCTURE_NEEDS,
} from '@threadwise/contracts';
import { inTurn } from '@threadwise/lists';
import { dataOf, type Graph, output, type Pipeline, type Source } from '@threadwise/pipeline';
import { countAdvised } from '../history/advised.ts';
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

export function describeData(
  settings: Partial<DataSettings>,
  { features, synthetic, splits, markup, layout, labelling, agreement }: DataSummary,
): Pick<StoredModel, 'data' | 'synthetic' | 'labels'> {
  const sawClaims = settings.targets === 'all' || !features.includes('replies');
  // Such columns are called after people, and the next batch has others.
  const areAnnotators =
    agreement &&
    Array.isArray(settings.columns?.label) &&
    (settings.votes ?? settings.task === 'single-label');
  return {
    data: {
      ...markup,
      // A new batch may have no list of two labels to show it.
      ...(layout === 'table' &&
        labelling.task === 'multilabel' &&
        !settings.votes && { task: labelling.task }),
      ...settings,
      ...(areAnnotators && { columns: { ...settings.columns, label: undefined }, votes: undefined }),
      targets: sawClaims ? 'all' : 'replies',
    },
    synthetic,
    labels: splits.train.labels,
  };
}
