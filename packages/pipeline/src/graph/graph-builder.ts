import { filesOf } from '../file-tree.ts';
import { type GraphNode, parseOutput, type TaskNode } from './graph.ts';
import { type InputsOf, type SettingsOf, STAGES, TASK_KINDS, type TaskKind } from '../task-kinds.ts';

export type GraphBuilder = ReturnType<typeof createGraphBuilder>;
type Extras = Partial<Pick<TaskNode, 'after' | 'needs' | 'chosen' | 'folder'>>;

/** Collects nodes. Work that is asked for twice, such as one input for two systems, is one node. */
export function createGraphBuilder() {
  const nodes = new Map<string, GraphNode>();
  const idsByWork = new Map<string, string>();

  /** Returns the id that the node goes by. */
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

  /** Its id is "<kind>/<place>", and its outputs are laid out in "<stage>/<place>". */
  function task<Kind extends TaskKind>(
    kind: Kind,
    place: string,
    settings: SettingsOf<Kind>,
    inputs: InputsOf<Kind>,
    { after = [], ...extras }: Extras = {},
  ): string {
    const { stage } = TASK_KINDS[kind];
    const read = filesOf([inputs, extras.chosen?.selection]).map((reference) => parseOutput(reference).id);
    const [id, folder] = [kind, stage].map((head) => (place ? `${head}/${place}` : head)) as [string, string];
    const before = [...new Set([...after, ...read])];
    return add({ type: 'task', kind, id, stage, folder, after: before, settings, inputs, ...extras });
  }

  /** Stage by stage, so that whatever can be refused cheaply is refused before the first training. */
  function ordered(): GraphNode[] {
    return STAGES.flatMap((stage) => [...nodes.values()].filter((node) => node.stage === stage));
  }

  return { add, task, ordered };
}

export function unusedName(name: string, used: { has: (name: string) => boolean }): string {
  let free = name;
  for (let copy = 2; used.has(free); copy++) free = `${name}-${copy}`;
  return free;
}

/** A user's name as a safe part of a path, a shell command and an Nx project's name: "TC+U" gives "tc-u". */
export function slug(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'system'
  ).slice(0, 60);
}
