import { UserError } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { type Corpus, count, type Post, quote, type Repairs } from '@threadwise/readers';

/** For each post, the index of its parent or -1, such that every walk up ends. */
export function resolveParents(corpus: Corpus, repairs: Repairs): Int32Array {
  const { source, posts } = corpus;
  const indexes = new Map<string, number>();
  posts.forEach(({ id }, index) => indexes.set(id, index));
  const parents = new Int32Array(posts.length).fill(-1);
  const orphans: Post[] = [];
  let found = 0;
  posts.forEach((post, index) => {
    if (post.parent === null) return;
    const parent = indexes.get(post.parent);
    if (parent === index) count(repairs, 'self-reply');
    else if (parent === undefined) orphans.push(post);
    else {
      parents[index] = parent;
      found++;
    }
  });

  const replies = orphans.length + found;
  if (orphans.length >= 5 && found < 0.1 * replies && !mayLackParents(corpus)) {
    const { id, parent } = orphans[0]!;
    const column = corpus.columns?.find(({ field }) => field === 'parent_id')?.column ?? 'its name';
    throw new UserError(
      `${source}: only ${found} of ${replies} replies name a parent that is in the data. For example, ` +
        `${quote(id)} answers ${quote(parent!)}, which is no message's id. Write both kinds of id alike, ` +
        "or add the rows of the parents. If the ids are in another column, as beside a labelling tool's own numbers, set " +
        "data.columns.id. If the parents' column holds the text that is " +
        `answered, set data.columns.context, as in columns: { context: ${column} }. For a sample without its parents, ` +
        'set data.columns.parent_id to false.',
    );
  }
  count(repairs, 'orphan', orphans.length);
  count(repairs, 'cycle', cutCycles(posts, parents));
  return parents;
}

/** Replies alone are a batch to label, or a sample of named conversations. Initial claims that nobody answers are suspect. */
function mayLackParents({ posts, items, parentsAreSure }: Corpus): boolean {
  if (parentsAreSure) return true;
  return posts.every(({ parent, conversation }) => parent !== null && (items.length === 0 || conversation));
}

/** Walks up from each post until it meets an earlier walk or itself, so each post is passed once. */
function cutCycles(posts: Post[], parents: Int32Array): number {
  const walkOf = new Int32Array(posts.length).fill(-1);
  let cycles = 0;
  for (let start = 0; start < posts.length; start++) {
    let at = start;
    for (; at >= 0 && walkOf[at] === -1; at = parents[at]!) walkOf[at] = start;
    if (at < 0 || walkOf[at] !== start) continue;
    let earliest = at;
    for (let other = parents[at]!; other !== at; other = parents[other]!) {
      if (earliestFirst(posts[other]!, posts[earliest]!) < 0) earliest = other;
    }
    parents[earliest] = -1;
    cycles++;
  }
  return cycles;
}

function earliestFirst(a: Post, b: Post): number {
  return (a.time ?? Number.MAX_VALUE) - (b.time ?? Number.MAX_VALUE) || compareText(a.id, b.id);
}
