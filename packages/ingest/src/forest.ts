import {
  type DataSummary,
  FEATURES,
  type Forest,
  type Item,
  type Message,
  UserError,
} from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { type Corpus, count, type Post, quote, type Repairs } from '@threadwise/readers';
import { mask } from '@threadwise/texts';
import { resolveParents } from './parents.ts';

const MAX_MINUTES = 2 ** 31 - 1;

export interface Trees {
  /** By id, in depth-first order with siblings sorted by id: an order that the content fixes. */
  messages: Map<string, Message>;
  /** The posts that start threads: initial claims and orphans. */
  roots: Post[];
  /** The ids of the replies whose parent is absent. */
  orphans: Set<string>;
  /** `replies` is among them only if some reply has its parent, which the inputs with context need. */
  features: DataSummary['features'];
}

/** A message on the path from the root to the one being visited. */
interface Step {
  post: Post;
  message: Message;
  /** The first known time on the path. */
  origin: number | null;
  /** Whether this is its author's first message on the path. */
  introduces: boolean;
}

/** Replaces authors and times with what a chain shows of them, in one pass and without recursion. */
export function growTrees(corpus: Corpus, repairs: Repairs): Trees {
  const { source, posts } = corpus;
  checkIds(corpus);
  const parents = resolveParents(corpus, repairs);
  const repliesTo = listReplies(posts, parents);
  const authors = posts.some(({ author }) => author !== null);
  const times = posts.some(({ time }) => time !== null);
  const metadata = posts.some(({ meta }) => meta !== undefined);

  const messages = new Map<string, Message>();
  const path: Step[] = [];
  const localIds = new Map<string | null, number>();
  const waiting = repliesTo(-1);
  const roots = waiting.map((index) => posts[index]!);
  for (let index = waiting.pop(); index !== undefined; index = waiting.pop()) {
    const post = posts[index]!;
    const parentPost = posts[parents[index]!];
    while (path.length > 0 && path.at(-1)!.post !== parentPost) {
      const left = path.pop()!;
      if (left.introduces) localIds.delete(left.post.author);
    }
    const parent = path.at(-1)?.message;
    const message: Message = {
      id: post.id,
      parent: parent?.id ?? null,
      thread: parent?.thread ?? post.id,
      text: mask(post.text),
      depth: path.length,
      localId: null,
      minutes: null,
      turns: null,
      users: null,
      meta: metadata ? mask(post.meta ?? '') : null,
    };
    if (message.text === '') count(repairs, 'empty-text');

    const introduces = !localIds.has(post.author);
    if (authors) {
      const earlierUsers = parent?.users ?? 0;
      message.localId = localIds.get(post.author) ?? earlierUsers;
      message.users = earlierUsers + Number(introduces);
      message.turns = (parent?.turns ?? 0) + Number(message.localId !== parent?.localId);
      if (post.author === null) count(repairs, 'deleted-author');
      else if (introduces) localIds.set(post.author, message.localId);
    }

    const origin = path.at(-1)?.origin ?? post.time;
    if (post.time !== null) {
      if (post.time < origin!) count(repairs, 'negative-time');
      message.minutes = Math.max(0, Math.floor((post.time - origin!) / 60_000));
      if (message.minutes > MAX_MINUTES) {
        throw new UserError(
          `${source}: the message ${quote(post.id)} is dated over 4,000 years after its initial claim. Check the unit of their times.`,
        );
      }
    } else if (times) {
      count(repairs, 'missing-time');
      message.minutes = parent?.minutes ?? 0;
    }

    messages.set(post.id, message);
    path.push({ post, message, origin, introduces });
    for (const reply of repliesTo(index)) waiting.push(reply);
  }

  const present = { replies: parents.some((parent) => parent >= 0), authors, times, metadata };
  return {
    messages,
    roots,
    orphans: new Set(roots.flatMap(({ id, parent }) => (parent === null || messages.has(parent) ? [] : id))),
    features: FEATURES.filter((name) => present[name]),
  };
}

/** Later stages join on ids in UTF-8, where every lone surrogate is U+FFFD. */
function checkIds({ source, posts }: Corpus): void {
  const broken = posts.find(({ id }) => /\p{Surrogate}/u.test(id));
  if (!broken) return;
  throw new UserError(
    `${source}: the id ${quote(broken.id)} holds half of a character, so it cannot be stored. Give the message another id.`,
  );
}

/** Returns the function from a post's index to those of its replies, the last id first. -1 gives the initial claims. */
function listReplies(posts: Post[], parents: Int32Array): (index: number) => number[] {
  // Linked lists: heads[parent + 1], and then siblings.
  const heads = new Int32Array(posts.length + 1).fill(-1);
  const siblings = parents.map((parent, index) => {
    const sibling = heads[parent + 1]!;
    heads[parent + 1] = index;
    return sibling;
  });
  return (index) => {
    const replies: number[] = [];
    for (let reply = heads[index + 1]!; reply >= 0; reply = siblings[reply]!) replies.push(reply);
    return replies.sort((a, b) => compareText(posts[b]!.id, posts[a]!.id));
  };
}

/** Only the messages of the items' chains, so that an edit to any other leaves the split's files as they were. */
export function forestOf(items: Item[], { messages }: Trees): Forest {
  const targets = new Set(items.map(({ message }) => message));
  const needed: Message[] = [];
  // Backwards through a depth-first order, the first message that is less deep than another is its parent.
  for (const message of [...messages.values()].reverse()) {
    if (message.depth < (needed.at(-1)?.depth ?? 0) || targets.has(message.id)) needed.push(message);
  }
  return { items, messages: needed.reverse() };
}
