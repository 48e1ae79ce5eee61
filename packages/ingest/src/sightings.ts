import {
  findCopies,
  isStockReply,
  type Item,
  type Sighting,
  type Split,
  type TestSighting,
  textKey,
} from '@threadwise/contracts';
import type { Corpus } from './corpus.ts';
import type { Trees } from './forest.ts';
import { threadKeys } from './thread-keys.ts';

export interface Sightings {
  validation: (Item & Sighting)[];
  test: (Item & TestSighting)[];
}

/** What training has seen of each held-out item. Without `look`, it counts as having seen none. */
export function findSightings(
  corpus: Corpus,
  trees: Trees,
  { train, validation, test }: Record<Split, Item[]>,
  look: boolean,
): Sightings {
  const messageOf = ({ message }: Item) => trees.messages.get(message)!;
  const textsOf = (items: Item[]) => items.map((item) => messageOf(item).text);
  const conversations = threadKeys(corpus, trees, () => null);
  // A thread that is posted again under other ids is the same thread. One that also opens with "hi" is not.
  const threads = threadKeys(corpus, trees, (text) => (isStockReply(text) ? null : textKey(text)));
  const threadOf = (item: Item) => threads.get(messageOf(item).thread)!;

  const seenIn = (known: Item[], ...splits: Item[][]): Sighting['seen'][][] => {
    if (!look) return splits.map((items) => items.map(() => null));
    const knownThreads = new Set(known.map(threadOf));
    const copies = findCopies(splits.map(textsOf), textsOf(known));
    return splits.map((items, split) =>
      items.map((item, i) =>
        copies[split]![i] ? 'copy' : knownThreads.has(threadOf(item)) ? 'thread' : null,
      ),
    );
  };

  const conversationOf = (item: Item) => conversations.get(messageOf(item).thread)!;
  const numbers = new Map(Array.from(new Set(test.map(conversationOf)), (key, number) => [key, number]));
  const [ofValidation, ofTest] = seenIn(train, validation, test);
  const [inValidation] = seenIn(validation, test);
  return {
    validation: validation.map((item, i) => ({ ...item, seen: ofValidation![i] ?? null })),
    test: test.map((item, i) => {
      const seen = ofTest![i] ?? null;
      const conversation = numbers.get(conversationOf(item))!;
      return { ...item, conversation, seen, seenInDevelopment: seen ?? inValidation![i] ?? null };
    }),
  };
}
