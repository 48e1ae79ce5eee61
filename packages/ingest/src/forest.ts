import {
  compareText,
  type DataSummary,
  type Forest,
  type Item,
  type Message,
  UserError,
} from '@threadwise/contracts';
import type { Corpus, Post } from './corpus.ts';
import { groupBy } from './grouping.ts';
import { mask } from './mask.ts';
import { resolveParents } from './parents.ts';
import { quote } from './quote.ts';
import { count, type Repairs } from './repairs.ts';

const MAX_MINUTES = 2 ** 31 - 1;

export interface Trees {
  /** By id, in depth-first order with siblings sorted by id: an order that the content fixes. */
  messages: Map<string, Message>;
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
  const parents = resolveParents(corpus, repairs);
  const lastFirst = posts.toSorted((a, b) => compareText(b.id, a.id));
  const replies = groupBy(lastFirst, (post) => parents.get(post));
  const authors = posts.some(({ author }) => author !== null);
  const times = posts.some(({ time }) => time !== null);

  const messages = new Map<string, Message>();
  const path: Step[] = [];
  const localIds = new Map<string | null, number>();
  const waiting = replies.get(undefined) ?? [];
  for (let post = waiting.pop(); post; post = waiting.pop()) {
    const parentPost = parents.get(post);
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
    for (const reply of replies.get(post) ?? []) waiting.push(reply);
  }

  const present = { replies: parents.size > 0, authors, times };
  return { messages, features: (['replies', 'authors', 'times'] as const).filter((name) => present[name]) };
}

/** Only the messages of the items' chains, so that an edit to any other leaves the split's files as they were. */
export function forestOf(items: Item[], { messages }: Trees): Forest {
  const needed = new Set<string>();
  for (const item of items) {
    let id: string | null = item.message;
    for (; id !== null && !needed.has(id); id = messages.get(id)!.parent) needed.add(id);
  }
  return { items, messages: [...messages.values()].filter(({ id }) => needed.has(id)) };
}
