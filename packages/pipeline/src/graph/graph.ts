import type { DataSettings, Feature, Input, ModelDescription, OperatingTarget } from '@threadwise/contracts';
import { type Stage, STAGES, type TaskKind } from '../tasks.ts';
import { slug } from './slug.ts';

interface Common {
  /** Such as "train/tc-u/seed-100". It names the node to people and to Nx, and enters no key. */
  id: string;
  stage: Stage;
  /** The nodes that must be done first. */
  after: string[];
}

/** Files from outside the store. They are found and digested anew on every run. */
export type Source = Common & { type: 'source' } & (
    | { kind: 'data'; data: DataSettings }
    | { kind: 'encoder'; encoder: string }
    | { kind: 'file'; path: string; key: string }
  );

/** Stops the run unless the data can be trained on, and can give each input that was asked for by name. */
export interface Check extends Common {
  type: 'check';
  kind: 'data';
  /** `isBaseline` marks a default row that only `significance.baseline` asks for. One without an input reads structure. */
  required: { system: string; input: Input | null; needs: Feature[]; isBaseline: boolean }[];
  /** The systems that are tuned on the validation split, which may be empty if there is none. */
  validated: string[];
}

/** Stops the run unless a learning curve's smallest sample can be trained on. The larger ones contain it. */
export interface CurveCheck extends Common {
  type: 'check';
  kind: 'curve';
  share: number;
  /** An `output()`: the sample's training examples. */
  examples: string;
}

export interface TaskNode extends Common {
  type: 'task';
  kind: TaskKind;
  /** Its folder under artifacts/<pipeline>/. */
  folder: string;
  /** The subset of the data that it works on, if the pipeline has several. */
  subset?: string;
  settings: object;
  /** The task's input structure, with an `output()` in place of each path. */
  inputs: unknown;
  /** The task, and all that follows from it, is skipped if the data lacks one of these, or has no structure. */
  needs?: readonly Feature[] | 'structure';
  /** Of a fine-tuned model's task: the id of the task that renders its input, from which its time is estimated. */
  rendered?: string;
  /** `settings.train` is replaced with this choice of a select task. */
  chosen?: { selection: string; rank: number };
}

export type GraphNode = Source | Check | CurveCheck | TaskNode;

export interface Trained extends Pick<
  ModelDescription,
  'system' | 'subset' | 'kind' | 'rendering' | 'members'
> {
  operatingTargets: OperatingTarget[] | undefined;
  /** The id of its encoder's source. */
  encoder: string | null;
  /** Whether it needs that encoder's weights to predict. */
  frozen: boolean;
  /** With the id of the task that fits each. */
  runs: { seed: number | null; task: string }[];
}

/** Plain data, made from the pipeline file alone. */
export interface Graph {
  /** Each after all that it depends on. */
  nodes: GraphNode[];
  /** Each row that is trained here, once a subset. */
  trained: Trained[];
}

/** The ids of the nodes that every graph has, and that others are bound to by name. */
export const CHECK = 'check';
export const EVALUATE = 'evaluate';
export const REPORT = 'report';

/** "<head>/<subset>/<place>", without the parts that are absent. */
export function placeIn(subset: string | undefined, head: string, place = ''): string {
  return [head, subset && slug(subset), place].filter(Boolean).join('/');
}

/** The id of the source of a subset, or of all the data of a pipeline that has none. */
export function dataOf(subset?: string): string {
  return placeIn(subset, 'data');
}

/** The id of the task that ingests it. */
export function ingestOf(subset?: string): string {
  return placeIn(subset, 'ingest');
}

export function ingests({ nodes }: Graph): TaskNode[] {
  return nodes.filter((node): node is TaskNode => node.kind === 'ingest');
}

/** A reference to a file that a node gives. */
export function output(id: string, file: string): string {
  return `${id}:${file}`;
}

export function parseOutput(reference: string): { id: string; file: string } {
  const [id, file] = reference.split(':') as [string, string];
  return { id, file };
}

/** The wanted nodes and all that they depend on, in the graph's order. */
export function withAncestors(graph: Graph, wanted: (node: GraphNode) => boolean): GraphNode[] {
  const needed = new Set<string>();
  for (const node of graph.nodes.toReversed()) {
    if (wanted(node) || needed.has(node.id)) for (const id of [node.id, ...node.after]) needed.add(id);
  }
  return graph.nodes.filter(({ id }) => needed.has(id));
}

export function upToStage(graph: Graph, stage: Stage): GraphNode[] {
  return withAncestors(graph, (node) => STAGES.indexOf(node.stage) <= STAGES.indexOf(stage));
}
