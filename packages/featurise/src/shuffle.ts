import { createHash } from 'node:crypto';
import type { PrefixKind, Split } from '@threadwise/contracts';
import { compareText, groupBy } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { textAt } from '@threadwise/tables';
import type { PackedForest } from './packed-forest.ts';
import { PREFIXES } from './prefixes.ts';

const DIGEST_BYTES = 32;

/**
 * Gives each item a donor, by row: another item with a chain of the same length, unless it is alone in its length.
 * Each item is a donor once. The draw depends only on what the input shows, `prefixes` and texts, so an edit
 * that the input does not show, a new id or another row order leaves it as it is.
 */
export function drawDonors(
  { messages, items }: PackedForest,
  split: Split,
  prefixes: readonly PrefixKind[],
): Int32Array {
  const digests = Buffer.alloc(messages.parent.length * DIGEST_BYTES);
  const digestOf = (row: number) => digests.toString('hex', row * DIGEST_BYTES, (row + 1) * DIGEST_BYTES);
  messages.parent.forEach((parent, row) => {
    const shown = prefixes.map((kind) => PREFIXES[kind].valueOf(messages, row));
    const content = JSON.stringify([parent < 0 ? null : digestOf(parent), shown, textAt(messages.text, row)]);
    digests.set(createHash('sha256').update(content).digest(), row * DIGEST_BYTES);
  });

  // The first bytes of a digest settle nearly every comparison.
  const leads = Uint32Array.from(items.message, (message) => digests.readUInt32BE(message * DIGEST_BYTES));
  // Equal chains are told apart by what is written beside their tokens. For test items that is not the label.
  const column = split === 'test' ? items.id : items.label;
  const sorted = [...leads.keys()].sort(
    (a, b) =>
      leads[a]! - leads[b]! ||
      compareText(digestOf(items.message[a]!), digestOf(items.message[b]!)) ||
      compareText(textAt(column, a), textAt(column, b)),
  );
  const groups = groupBy(sorted, (item) => messages.depth[items.message[item]!]!);

  const donors = new Int32Array(sorted.length);
  for (const [depth, group] of groups) {
    const ring = createRandom('donors', split, depth).shuffle(group);
    ring.forEach((item, i) => (donors[item] = ring[(i + 1) % ring.length]!));
  }
  return donors;
}
