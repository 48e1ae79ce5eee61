import { compareText, groupBy } from '@threadwise/lists';
import type { Corpus, Post } from '@threadwise/readers';
import { textKey } from '@threadwise/texts';
import type { Trees } from './forest.ts';

/**
 * A key for each thread. Threads with one key share a split, and the key alone decides the hashed split. A
 * conversation has that of its earliest initial claim, so that no later message moves it, or else its name.
 */
export function threadKeys(corpus: Corpus, trees: Trees, openingKey = textKey): Map<string, string> {
  const { messages, roots, orphans } = trees;
  const conversations = conversationsOf(corpus, trees);
  const claimKey = ({ id }: Post) => openingKey(messages.get(id)!.text) ?? `id ${id}`;
  const keys = new Map<string, string>();
  for (const [name, starts] of groupBy(roots, (root) => conversations.get(root.id) ?? root)) {
    const claim = starts.filter(({ id }) => !orphans.has(id)).sort(earliestFirst)[0];
    // An orphan in no known conversation belongs with the other replies to its absent parent.
    const unopened = typeof name === 'string' ? `conversation ${name}` : `id ${String(name.parent)}`;
    const key = claim ? claimKey(claim) : unopened;
    for (const { id } of starts) keys.set(id, key);
  }

  const { join, leaderOf } = disjointSets();
  const keyOf = (id: string) => keys.get(messages.get(id)!.thread)!;
  for (const [one, other] of corpus.links ?? []) join(keyOf(one), keyOf(other));
  return new Map(Array.from(keys, ([thread, key]) => [thread, leaderOf(key)]));
}

/** The name of each thread's conversation, where it is known. Conversations that share a thread are one. */
function conversationsOf({ posts }: Corpus, { messages, roots, orphans }: Trees): Map<string, string> {
  const { join, leaderOf } = disjointSets();
  const names = new Map<string, string>();
  const known = new Set<string>();
  for (const { id, conversation } of posts) {
    if (!conversation) continue;
    const { thread } = messages.get(id)!;
    join(conversation, names.get(thread) ?? conversation);
    names.set(thread, conversation);
    known.add(conversation);
  }
  for (const [thread, name] of names) names.set(thread, leaderOf(name));

  // A thread with no name has that of its siblings, or the one that is its top's id, as Reddit and Twitter write it.
  for (const [top, starts] of groupBy(roots, ({ id, parent }) => (orphans.has(id) ? parent! : id))) {
    const name =
      starts.flatMap(({ id }) => names.get(id) ?? []).sort()[0] ?? (known.has(top) && leaderOf(top));
    for (const { id } of starts) if (name && !names.has(id)) names.set(id, name);
  }
  return names;
}

/** Union-find, in which the least member leads, so that the order of the joins does not matter. */
function disjointSets() {
  const leaders = new Map<string, string>();
  const leaderOf = (member: string) => {
    const passed: string[] = [];
    for (; leaders.has(member); member = leaders.get(member)!) passed.push(member);
    for (const follower of passed) leaders.set(follower, member);
    return member;
  };
  const join = (...pair: [string, string]) => {
    const [least, other] = pair.map(leaderOf).sort();
    if (least !== other) leaders.set(other!, least!);
  };
  return { join, leaderOf };
}

/** By time, and then by id, with 9 before 10. */
function earliestFirst(a: Post, b: Post): number {
  const natural = ({ id }: Post) => id.replace(/\d+/g, (digits) => digits.padStart(30, '0'));
  const byTime = (a.time ?? Number.MAX_VALUE) - (b.time ?? Number.MAX_VALUE);
  return byTime || compareText(natural(a), natural(b)) || compareText(a.id, b.id);
}
