import type { Forest, ThreadGroup } from '@threadwise/contracts';
import { compareText, groupBy } from '@threadwise/lists';
import type { Corpus } from '@threadwise/readers';
import { textKey } from '@threadwise/texts';
import type { Trees } from './forest.ts';
import { threadKeys } from './thread-keys.ts';

/**
 * Numbers the groups that `threadKeys` makes of the forests' threads. Its keys may hold names that were masked
 * later, so each group goes by the least key of its stored texts instead. Two that go by the same are one.
 */
export function numberThreadGroups(
  forests: Forest[],
  keys: Map<string, string>,
  corpus: Corpus,
  trees: Trees,
): ThreadGroup[] {
  // As stored: UTF-8 has no lone surrogates.
  const storedKeys = threadKeys(corpus, trees, (text) => textKey(Buffer.from(text).toString()));
  const roots = forests.flatMap(({ messages }) => messages.filter(({ depth }) => depth === 0));
  const leastOpenings = new Map<string, string>();
  for (const [key, group] of groupBy(roots, ({ id }) => keys.get(id)!))
    leastOpenings.set(key, group.map(({ id }) => storedKeys.get(id)!).sort(compareText)[0]!);
  const sorted = [...new Set(leastOpenings.values())].sort(compareText);
  const numbers = new Map(sorted.map((opening, number) => [opening, number]));
  // A given split may divide a thread.
  const threads = new Set(roots.map(({ id }) => id));
  return Array.from(threads, (thread) => ({
    thread,
    group: numbers.get(leastOpenings.get(keys.get(thread)!)!)!,
  }));
}
