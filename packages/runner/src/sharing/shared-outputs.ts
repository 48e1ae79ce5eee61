import { type Content, isHeavy, TASK_KINDS, type TaskKind, type TaskNode } from '@threadwise/pipeline';
import { isWeights, type Output, type TaskRecord } from '@threadwise/store';

/** What may cross to or from a remote, by each task's declaration. A record may name any kind. */

function contentsOf(kind: string): Map<string, Content> {
  return new Map(
    Object.entries((Object.hasOwn(TASK_KINDS, kind) && TASK_KINDS[kind as TaskKind].outputs) || {}),
  );
}

export function isShared(kind: string): boolean {
  return contentsOf(kind).size > 0;
}

/** Whether only `push --text` sends its weights. */
export function hasPrivateWeights(node: TaskNode): boolean {
  return [...contentsOf(node.kind).values()].includes('weights') && !isHeavy(node);
}

/** Whether a record names just the files that its kind of task writes. Nothing else can then reach artifacts/. */
export function hasKnownOutputs({ ingredients, outputs }: TaskRecord): boolean {
  const names = [...contentsOf(ingredients.kind).keys()].sort();
  return names.length > 0 && JSON.stringify(outputs.map(({ name }) => name).sort()) === JSON.stringify(names);
}

/** The outputs that may be pushed. Undefined if the rest would be of no use without those that must stay. */
export function outputsToShare(node: TaskNode, record: TaskRecord, withText: boolean): Output[] | undefined {
  if (!hasKnownOutputs(record)) return undefined;
  const contents = contentsOf(node.kind);
  const isPrivate = ({ name }: Output) =>
    contents.get(name) === 'text' || (contents.get(name) === 'weights' && hasPrivateWeights(node));
  const mayLeave = (output: Output) => withText || !isPrivate(output);
  const usable = record.outputs.every((output) => mayLeave(output) || isWeights(output.name));
  return usable ? record.outputs.filter(mayLeave) : undefined;
}
