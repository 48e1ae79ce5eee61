import { createHash } from 'node:crypto';
import { compareText, type Forest, type Item, type Split } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import type { PrefixKind } from './layouts.ts';
import { PREFIXES } from './prefixes.ts';

/**
 * Gives each item a donor: another item with a chain of the same length, unless it is alone in its length.
 * Each item is a donor once. The draw depends only on what the input shows, `prefixes` and texts, so an edit
 * that the input does not show, a new id or another row order leaves it as it is.
 */
export function drawDonors(forest: Forest, split: Split, prefixes: readonly PrefixKind[]): Map<Item, Item> {
  const chains = new Map<string | null, { depth: number; digest: string }>();
  for (const message of forest.messages) {
    const shown = prefixes.map((kind) => message[PREFIXES[kind].field]);
    const content = JSON.stringify([chains.get(message.parent)?.digest, shown, message.text]);
    chains.set(message.id, {
      depth: message.depth,
      digest: createHash('sha256').update(content).digest('hex'),
    });
  }

  // Equal chains are told apart by what is written beside their tokens. For test items that is not the label.
  const column = split === 'test' ? 'id' : 'label';
  const sorted = forest.items
    .map((item) => ({ item, ...chains.get(item.message)! }))
    .sort((a, b) => compareText(a.digest, b.digest) || compareText(a.item[column], b.item[column]));
  const groups = new Map<number, Item[]>();
  for (const { item, depth } of sorted) {
    if (!groups.has(depth)) groups.set(depth, []);
    groups.get(depth)!.push(item);
  }

  const donors = new Map<Item, Item>();
  for (const [depth, items] of groups) {
    const ring = createRandom('donors', split, depth).shuffle(items);
    ring.forEach((item, i) => donors.set(item, ring[(i + 1) % ring.length]!));
  }
  return donors;
}
