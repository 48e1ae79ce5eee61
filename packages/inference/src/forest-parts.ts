import type { Forest, Message } from '@threadwise/contracts';
import { chunks } from '@threadwise/lists';

/** Items that are rendered and scored at a time. It bounds memory, and leaves room to batch them by length. */
const PART_SIZE = 512;

/**
 * Cuts a forest into forests of at most `size` items, each with the whole chains of its items. They follow the
 * order of the messages, where a thread is in one piece, so that few messages are in more than one part.
 */
export function* forestParts({ messages, items }: Forest, size = PART_SIZE): Iterable<Forest> {
  const places = new Map<string | null, number>();
  messages.forEach(({ id }, place) => places.set(id, place));
  const ordered = items.toSorted((a, b) => places.get(a.message)! - places.get(b.message)!);
  const parentOf = ({ parent }: Message) => places.get(parent);

  for (const part of chunks(ordered, size)) {
    const needed = new Set<number>();
    for (const { message } of part) {
      let place = places.get(message);
      for (; place !== undefined && !needed.has(place); place = parentOf(messages[place]!)) needed.add(place);
    }
    yield { items: part, messages: Array.from(Uint32Array.from(needed).sort(), (place) => messages[place]!) };
  }
}
