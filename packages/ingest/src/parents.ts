import { compareText, UserError } from '@threadwise/contracts';
import type { Corpus, Post } from './corpus.ts';
import { quote } from './quote.ts';
import { count, type Repairs } from './repairs.ts';

/** Each reply's parent, such that every walk up ends at an initial claim. */
export function resolveParents({ source, posts }: Corpus, repairs: Repairs): Map<Post, Post> {
  const byId = new Map(posts.map((post) => [post.id, post]));
  const parents = new Map<Post, Post>();
  const orphans: Post[] = [];
  for (const post of posts) {
    if (post.parent === null) continue;
    const parent = byId.get(post.parent);
    if (parent === post) count(repairs, 'self-reply');
    else if (parent) parents.set(post, parent);
    else orphans.push(post);
  }

  const replies = orphans.length + parents.size;
  if (orphans.length >= 5 && parents.size < 0.1 * replies) {
    const { id, parent } = orphans[0]!;
    throw new UserError(
      `${source}: only ${parents.size} of ${replies} replies name a parent that is in the data. For example, ` +
        `${quote(id)} answers ${quote(parent!)}, which is no message's id. Write both kinds of id alike, ` +
        'add the rows of the parents, or name the right columns in data.columns.',
    );
  }
  count(repairs, 'orphan', orphans.length);
  count(repairs, 'cycle', cutCycles(posts, parents));
  return parents;
}

/** Walks up from each post until it meets an earlier walk or itself, so each post is passed once. */
function cutCycles(posts: Post[], parents: Map<Post, Post>): number {
  const walkOf = new Map<Post, Post>();
  let cycles = 0;
  for (const start of posts) {
    const walk: Post[] = [];
    let post: Post | undefined = start;
    for (; post && !walkOf.has(post); post = parents.get(post)) {
      walkOf.set(post, start);
      walk.push(post);
    }
    if (post && walkOf.get(post) === start) {
      parents.delete(walk.slice(walk.indexOf(post)).sort(earliestFirst)[0]!);
      cycles++;
    }
  }
  return cycles;
}

function earliestFirst(a: Post, b: Post): number {
  return (a.time ?? Number.MAX_VALUE) - (b.time ?? Number.MAX_VALUE) || compareText(a.id, b.id);
}
