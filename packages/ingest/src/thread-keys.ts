import { textKey } from '@threadwise/contracts';
import type { Corpus } from './corpus.ts';
import type { Trees } from './forest.ts';

/** A key for each thread. Threads with one key share a split, and the key alone decides the hashed split. */
export function threadKeys(
  { links = [] }: Corpus,
  { messages, roots }: Trees,
  openingKey = textKey,
): Map<string, string> {
  const keys = new Map<string, string>();
  for (const { id, parent } of roots) {
    // An orphan is no real initial claim: it belongs with the other replies to its absent parent.
    if (parent !== null && !messages.has(parent)) keys.set(id, `id ${parent}`);
    else keys.set(id, openingKey(messages.get(id)!.text) ?? `id ${id}`);
  }

  // Union-find, in which the least key leads, so that the order of the links does not matter.
  const leaders = new Map<string, string>();
  const leaderOf = (key: string) => {
    const passed: string[] = [];
    for (; leaders.has(key); key = leaders.get(key)!) passed.push(key);
    for (const follower of passed) leaders.set(follower, key);
    return key;
  };
  for (const link of links) {
    const [least, other] = link.map((id) => leaderOf(keys.get(messages.get(id)!.thread)!)).sort();
    if (least !== other) leaders.set(other!, least!);
  }
  return new Map(Array.from(keys, ([thread, key]) => [thread, leaderOf(key)]));
}
