import { createHash } from 'node:crypto';
import { compareText, type Forest } from '@threadwise/contracts';

/**
 * The first whole threads, in a fixed order, that hold at least `share` of the items. So each sample contains
 * every smaller one. The order is that of the hash of the initial claim's text; threads that open alike are
 * ordered by their other texts.
 */
export function sampleThreads(forest: Forest, share: number): Forest {
  if (share >= 1) return forest;
  const threads = new Map<string, { id: string; opening: string; texts: string[]; items: number }>();
  const threadOf = new Map<string, string>();
  for (const { id, thread, text } of forest.messages) {
    if (id === thread) threads.set(id, { id, opening: digest(text), texts: [], items: 0 });
    else threads.get(thread)!.texts.push(text);
    threadOf.set(id, thread);
  }
  for (const item of forest.items) threads.get(threadOf.get(item.message)!)!.items++;

  const ordered = Array.from(threads.values(), ({ id, opening, texts, items }) => ({
    id,
    items,
    key: opening + digest(JSON.stringify(texts.sort(compareText))),
  })).sort((a, b) => compareText(a.key, b.key) || compareText(a.id, b.id));

  const chosen = new Set<string>();
  let taken = 0;
  for (const { id, items } of ordered) {
    if (taken / forest.items.length >= share) break;
    chosen.add(id);
    taken += items;
  }
  return {
    messages: forest.messages.filter((message) => chosen.has(message.thread)),
    items: forest.items.filter((item) => chosen.has(threadOf.get(item.message)!)),
  };
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
