import type { EvaluateInputs, EvaluateSettings, SubsetInputs } from '@threadwise/evaluate';
import { filesOf } from '@threadwise/lists';
import { type Graph, parseOutput, type TaskNode } from '@threadwise/pipeline';
import { identifyEncoders } from './encoders.ts';
import type { Outcomes } from './outcome.ts';

/** Names the encoders, and leaves out each system that the data, or any subset of it, ruled out. */
export function bindEvaluate(
  node: TaskNode,
  outcomes: Outcomes,
  graph: Graph,
): [settings: object, inputs: object] {
  const settings = node.settings as EvaluateSettings;
  const inputs = node.inputs as EvaluateInputs | SubsetInputs;
  const parts = 'subsets' in inputs ? inputs.subsets : [inputs];
  const isKept = (_: unknown, i: number) =>
    filesOf(parts.map(({ systems }) => systems[i])).every(
      (file) => outcomes.get(parseOutput(file).id)!.state !== 'skipped',
    );
  const encoders = identifyEncoders(graph, outcomes);
  const systems = settings.systems.filter(isKept).map((system) => {
    if (system.encoder === null) return system;
    const { name, maxTokens } = encoders.get(system.encoder)!;
    return { ...system, encoder: name, maxTokens: system.maxTokens && Math.min(system.maxTokens, maxTokens) };
  });
  const kept = parts.map((part) => ({ ...part, systems: part.systems.filter(isKept) }));
  return [{ ...settings, systems }, 'subsets' in inputs ? { subsets: kept } : kept[0]!];
}
