import type { Pipeline } from '../file/load-pipeline.ts';
import { resolveSystems, type TrainedSystem } from '../file/systems.ts';
import { addCrossValidation } from './cross-validation-tasks.ts';
import { createGraphBuilder } from './graph-builder.ts';
import { CHECK, type Graph, output, parseOutput, type TaskNode, type Trained } from './graph.ts';
import { slug } from './slug.ts';

export interface Audit {
  graph: Graph;
  /** The task whose held-out.parquet has each training and validation item, as predicted without its fold. */
  folds: string;
  /** The ids of the table whose rows those are. */
  ids: string;
}

/**
 * The pipeline's graph, and a cross-validation of one of its trained systems. The test items are in no fold, so no
 * advice on a training label rests on a test label.
 */
export function withAudit(pipeline: Pipeline, whole: Graph, { system: name, subset }: Trained): Audit {
  const builder = createGraphBuilder();
  whole.nodes.forEach(builder.add);
  const graph = subset === null ? builder : builder.within(subset);
  const system = resolveSystems(pipeline).find((other) => other.name === name)!;
  // Copies are judged too: they are where labels most often disagree.
  const data = { ...pipeline.data, scoreOn: 'all' as const };
  const file = { ...pipeline, data, resamples: undefined, bootstrapCurve: undefined };

  const members = (system.model === 'combined' ? system.members : [system as TrainedSystem]).map((member) => {
    const { runs } = whole.trained.find((other) => other.system === member.name && other.subset === subset)!;
    const { chosen } = whole.nodes.find(({ id }) => id === runs[0]!.task) as TaskNode;
    const sample = { place: `audit/${slug(member.name)}`, trainShare: 1, check: CHECK, seeds: [], chosen };
    const points = chosen ? member.points.slice(0, 1) : member.points;
    const { inputs, heldOutIds } = addCrossValidation(graph, { ...member, points }, sample, file);
    const search = parseOutput(inputs.grid!).id;
    const files = { models: [output(search, 'choice.json')], heldOut: [output(search, 'held-out.parquet')] };
    return { files: { ...files, ids: heldOutIds }, folds: inputs.folds! };
  });
  const folds = graph.task(
    'combine',
    'audit',
    { seed: 0 },
    {
      members: members.map(({ files }) => files),
      items: output(graph.ingest, 'items.train.parquet'),
      groups: { folds: members[0]!.folds },
    },
  );
  return { graph: { ...whole, nodes: builder.ordered() }, folds, ids: members[0]!.files.ids };
}
