import { hasStructure, lacking, SELECTION } from '@threadwise/contracts';
import { filesOf, mapFiles } from '@threadwise/lists';
import { CHECK, dataOf, type TaskNode } from '@threadwise/pipeline';
import type { Ingredients } from '@threadwise/store';
import { readJson } from '@threadwise/tables';
import { countAdvised } from '../history/advised.ts';
import { programOf } from '../programs.ts';
import { bindEvaluate } from './bind-evaluate.ts';
import { fileOf, type KnownFile, type Outcomes, readSummary } from './outcome.ts';
import { provenanceOf } from './provenance.ts';
import type { Run } from './run.ts';

/** A task with nothing left open: what its key is made of, and where its inputs lie. */
export interface Job {
  ingredients: Ingredients;
  /** The input structure, with paths. */
  inputs: unknown;
  files: KnownFile[];
}

/** Settles what a node leaves to the outcomes of its ancestors. It runs nothing. Null means skipped. */
export async function bind(
  node: TaskNode,
  outcomes: Outcomes,
  { pipeline, graph, programs }: Omit<Run, 'observer'>,
): Promise<Job | null> {
  const job = (settings: object, inputs: unknown, find = (file: string) => fileOf(outcomes, file)): Job => ({
    ingredients: {
      kind: node.kind,
      code: programOf(programs, node).digest,
      settings,
      inputs: mapFiles(inputs, (file) => find(file).digest),
    },
    inputs: mapFiles(inputs, (file) => find(file).path),
    files: filesOf(inputs).map(find),
  });

  if (node.kind === 'ingest') {
    const { data, files } = outcomes.get(dataOf(node.subset))!;
    return job(data!.settings, data!.inputs, (path) => files[path]!);
  }
  if (node.kind === 'evaluate') return job(...bindEvaluate(node, outcomes, graph));
  if (node.kind === 'report') {
    const provenance = provenanceOf(graph, outcomes, programs);
    // Only the report is told of earlier runs, so every other result is that of a run from nothing.
    const moves = outcomes.get(CHECK)?.moves;
    const advised = await countAdvised(pipeline, graph, outcomes);
    return job(
      { ...node.settings, provenance, ...(moves && { moves }), ...(advised && { advised }) },
      node.inputs,
    );
  }
  if (node.after.some((id) => outcomes.get(id)!.state === 'skipped')) return null;
  if (node.needs) {
    const { features } = await readSummary(outcomes, node.subset);
    if (node.needs === 'structure' ? !hasStructure(features) : lacking(features, node.needs).length > 0)
      return null;
  }
  if (!node.chosen) return job(node.settings, node.inputs);
  // The choice itself enters the key, not the selection: a search that ends as before retrains nothing.
  const { chosen } = await readJson(fileOf(outcomes, node.chosen.selection).path, SELECTION);
  return job({ ...node.settings, train: chosen[node.chosen.rank] }, node.inputs);
}
