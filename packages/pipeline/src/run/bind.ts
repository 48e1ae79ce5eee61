import { readJson, SELECTION } from '@threadwise/contracts';
import type { EvaluateInputs, EvaluateSettings } from '@threadwise/evaluate';
import type { Ingredients } from '@threadwise/store';
import { lacking, readSummary } from './check-data.ts';
import { identifyEncoders } from './encoders.ts';
import { filesOf, mapFiles } from '../file-tree.ts';
import { DATA, type Graph, parseOutput, type TaskNode } from '../graph/graph.ts';
import { fileOf, type KnownFile, type Outcomes } from './outcome.ts';
import type { Programs } from '../programs.ts';
import { provenanceOf } from './provenance.ts';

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
  graph: Graph,
  programs: Programs,
): Promise<Job | null> {
  const skipped = (id: string) => outcomes.get(id)!.state === 'skipped';
  const job = (settings: object, inputs: unknown, find = (file: string) => fileOf(outcomes, file)): Job => ({
    ingredients: {
      kind: node.kind,
      code: programs.tasks[node.kind].digest,
      settings,
      inputs: mapFiles(inputs, (file) => find(file).digest),
    },
    inputs: mapFiles(inputs, (file) => find(file).path),
    files: filesOf(inputs).map(find),
  });

  if (node.kind === 'ingest') {
    const { data, files } = outcomes.get(DATA)!;
    return job(data!.settings, data!.inputs, (path) => files[path]!);
  }
  if (node.kind === 'evaluate') {
    const [settings, inputs] = [node.settings as EvaluateSettings, node.inputs as EvaluateInputs];
    const kept = inputs.systems.map(
      (system) => !filesOf(system).some((file) => skipped(parseOutput(file).id)),
    );
    const encoders = identifyEncoders(graph, outcomes);
    const systems = settings.systems.map((system) => {
      if (system.encoder === null) return system;
      const { name, maxTokens } = encoders.get(system.encoder)!;
      return { ...system, encoder: name, maxTokens: Math.min(system.maxTokens!, maxTokens) };
    });
    return job(
      { ...settings, systems: systems.filter((_, i) => kept[i]) },
      { ...inputs, systems: inputs.systems.filter((_, i) => kept[i]) },
    );
  }
  if (node.kind === 'report') {
    return job({ ...node.settings, provenance: provenanceOf(graph, outcomes, programs) }, node.inputs);
  }
  if (node.after.some(skipped)) return null;
  if (node.needs && lacking(await readSummary(outcomes), node.needs).length > 0) return null;
  if (!node.chosen) return job(node.settings, node.inputs);
  // The choice itself enters the key, not the selection: a search that ends as before retrains nothing.
  const { chosen } = await readJson(fileOf(outcomes, node.chosen.selection).path, SELECTION);
  return job({ ...node.settings, train: chosen[node.chosen.rank] }, node.inputs);
}
