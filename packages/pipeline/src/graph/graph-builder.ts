import { filesOf } from '@threadwise/lists';
import { type InputsOf, type SettingsOf, STAGES, TASK_KINDS, type TaskKind } from '../tasks.ts';
import { type GraphNode, ingestOf, parseOutput, placeIn, type TaskNode } from './graph.ts';

type Extras = Partial<Pick<TaskNode, 'after' | 'needs' | 'chosen' | 'folder' | 'rendered'>>;

/** Collects nodes. Work that is asked for twice, such as one input for two systems, is one node. */
export interface GraphBuilder {
  /** The subset of the data that its tasks work on, if the pipeline has several. */
  subset: string | undefined;
  /** The id of the task that ingests that data. */
  ingest: string;
  /** "<head>/<subset>/<place>", as an id or a folder. */
  placed: (head: string, place: string) => string;
  /** Returns the id that the node goes by. */
  add: (node: GraphNode) => string;
  /** Its id is placed under its kind, and its outputs are laid out under its stage. */
  task: <Kind extends TaskKind>(
    kind: Kind,
    place: string,
    settings: SettingsOf<Kind>,
    inputs: InputsOf<Kind>,
    extras?: Extras,
  ) => string;
  /** A builder of the same graph, for one subset. */
  within: (subset: string) => GraphBuilder;
  /** Stage by stage, so that whatever can be refused cheaply is refused before the first training. */
  ordered: () => GraphNode[];
}

export function createGraphBuilder(): GraphBuilder {
  const nodes = new Map<string, GraphNode>();
  const idsByWork = new Map<string, string>();

  function add(node: GraphNode): string {
    const work = JSON.stringify({ ...node, id: undefined, folder: undefined });
    if (!idsByWork.has(work)) {
      const id = unusedName(node.id, nodes);
      const suffix = id.slice(node.id.length);
      nodes.set(id, node.type === 'task' ? { ...node, id, folder: node.folder + suffix } : { ...node, id });
      idsByWork.set(work, id);
    }
    return idsByWork.get(work)!;
  }

  const within = (subset?: string): GraphBuilder => ({
    subset,
    ingest: ingestOf(subset),
    placed: (head, place) => placeIn(subset, head, place),
    add,
    task(kind, place, settings, inputs, { after = [], ...extras } = {}) {
      const { stage } = TASK_KINDS[kind];
      const read = filesOf([inputs, extras.chosen?.selection]).map((reference) => parseOutput(reference).id);
      const [id, folder] = [placeIn(subset, kind, place), placeIn(subset, stage, place)];
      const before = [...new Set([...after, ...read])];
      return add({
        type: 'task',
        kind,
        id,
        stage,
        folder,
        subset,
        after: before,
        settings,
        inputs,
        ...extras,
      });
    },
    within,
    ordered: () => STAGES.flatMap((stage) => [...nodes.values()].filter((node) => node.stage === stage)),
  });
  return within();
}

export function unusedName(name: string, used: { has: (name: string) => boolean }): string {
  let free = name;
  for (let copy = 2; used.has(free); copy++) free = `${name}-${copy}`;
  return free;
}
