import {
  type Control,
  type Feature,
  SHUFFLED,
  type Split,
  STRUCTURE_FEATURE_NAMES,
  STRUCTURE_FEATURES,
  type StructureFeatureName,
} from '@threadwise/contracts';
import { groupBy } from '@threadwise/lists';
import type { PackedForest } from './packed-forest.ts';
import { drawDonors } from './shuffle.ts';

/** What is counted over a chain looks back this many claims, so that a deep thread costs no more than a wide one. */
const WINDOW = 200;

type Messages = PackedForest['messages'];

/** Undefined where a feature does not apply, such as the parent's author for an initial claim. */
type Measures = Partial<Record<StructureFeatureName, number>>;

/**
 * For each item, the place of each of STRUCTURE_FEATURES' values, counted from 1, or 0 where it has none. A row depends
 * on the local ids and time offsets of its own chain alone, unless a control takes them from another.
 */
export function structureRows(forest: PackedForest, split: Split, control: Control | null): Int32Array[] {
  const { messages, items } = forest;
  const shuffled = control && SHUFFLED[control];
  const donors = shuffled && drawDonors(forest, split, ['times', 'authors']);
  return Array.from(items.message, (own, item) => {
    const from = (feature: Feature) => (donors && feature === shuffled ? items.message[donors[item]!]! : own);
    const measures: Measures = {
      depth: messages.depth[own],
      ...ofAuthors(messages, from('authors')),
      ...ofTimes(messages, from('times')),
    };
    return Int32Array.from(
      STRUCTURE_FEATURE_NAMES,
      (name) =>
        STRUCTURE_FEATURES[name].values.findLastIndex(([least]) => least <= (measures[name] ?? -1)) + 1,
    );
  });
}

function ofTimes({ parent, minutes }: Messages, target: number): Measures {
  const above = parent[target]!;
  if (above < 0 || minutes[target]! < 0) return {};
  return { sinceParent: Math.max(0, minutes[target]! - minutes[above]!), sinceStart: minutes[target] };
}

function ofAuthors({ parent, localId }: Messages, target: number): Measures {
  if (parent[target]! < 0 || localId[target]! < 0) return {};
  /** From the target's author back. */
  const authors: number[] = [];
  for (let row = target; row >= 0 && authors.length < WINDOW; row = parent[row]!) authors.push(localId[row]!);
  const [author, answered, before] = authors as [number, number, number?];
  /** Who answered whom, before the target. */
  const replies = authors
    .slice(2)
    .map((to, i) => [authors[i + 1]!, to] as const)
    .filter(([from, to]) => from !== to);
  const isDirect = (reply: readonly number[]) => reply.includes(author) && reply.includes(answered);
  return {
    wroteParent: Number(author === answered),
    wroteInitial: Number(author === 0),
    answersStarter: Number(answered === 0),
    turns: 1 + replies.length + Number(author !== answered),
    users: new Set(authors).size,
    earlierMessages: authors.filter((other) => other === author).length - 1,
    ...(before !== undefined && {
      wroteGrandparent: Number(author === before),
      parentContinues: Number(answered === before),
    }),
    ...(author !== answered && {
      exchanges: replies.filter(isDirect).length,
      otherPath: distance(
        author,
        answered,
        replies.filter((reply) => !isDirect(reply)),
      ),
    }),
  };
}

/** Of the shortest path over undirected edges, or 0 if there is none. */
function distance(from: number, to: number, edges: (readonly [number, number])[]): number {
  const neighbours = groupBy([...edges, ...edges.map(([a, b]) => [b, a] as const)], ([a]) => a);
  const steps = new Map([[from, 0]]);
  // A map is iterated in the order of insertion, which makes it the queue.
  for (const [node, taken] of steps) {
    for (const [, next] of neighbours.get(node) ?? []) if (!steps.has(next)) steps.set(next, taken + 1);
  }
  return steps.get(to) ?? 0;
}
