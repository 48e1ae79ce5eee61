import { createHash } from 'node:crypto';
import { compareText } from '@threadwise/lists';
import { selectTexts, textAt } from '@threadwise/tables';
import { type PackedForest, rootsOf } from './packed-forest.ts';

export interface Sampled {
  /** The share of the training items to keep, in whole threads; 1 keeps all. */
  trainShare: number;
}

/** The forest with only the items of `sampleItems`. Its messages stay, and so keep their rows. */
export function sampleThreads(forest: PackedForest, share: number): PackedForest {
  if (share >= 1) return forest;
  const rows = sampleItems(forest, share);
  const { id, label, message } = forest.items;
  return {
    messages: forest.messages,
    items: {
      id: selectTexts(id, rows),
      label: selectTexts(label, rows),
      message: Int32Array.from(rows, (row) => message[row]!),
    },
  };
}

/**
 * The items' rows in the first whole threads, in a fixed order, that hold at least `share` of the items. So each
 * sample contains every smaller one. The order is that of the hash of the initial claim's text; threads that open alike
 * are ordered by their other texts.
 */
export function sampleItems(forest: PackedForest, share: number): number[] {
  const { id, text } = forest.messages;
  const { items } = forest;
  const threads = new Map<number, { replies: number[]; items: number }>();
  const rootOf = rootsOf(forest);
  rootOf.forEach((root, row) => {
    if (root === row) threads.set(row, { replies: [], items: 0 });
    else threads.get(root)!.replies.push(row);
  });
  for (const message of items.message) threads.get(rootOf[message]!)!.items++;

  const ordered = Array.from(threads, ([root, { replies, items }]) => {
    const texts = replies.map((row) => textAt(text, row)).sort(compareText);
    return { root, items, key: digest(textAt(text, root)) + digest(JSON.stringify(texts)) };
  }).sort((a, b) => compareText(a.key, b.key) || compareText(textAt(id, a.root), textAt(id, b.root)));

  const chosen = new Set<number>();
  let taken = 0;
  for (const thread of ordered) {
    if (taken / items.message.length >= share) break;
    chosen.add(thread.root);
    taken += thread.items;
  }
  return [...items.message.keys()].filter((row) => chosen.has(rootOf[items.message[row]!]!));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
