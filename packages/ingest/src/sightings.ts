import type { Item, Sighting, Split, TestSighting } from '@threadwise/contracts';
import { countSeen } from '@threadwise/labels';
import { type Corpus, count, type Repairs } from '@threadwise/readers';
import { findCopies } from '@threadwise/texts';
import type { Trees } from './forest.ts';
import { threadKeys } from './thread-keys.ts';

export interface Sightings {
  /** Whole, unless its copies of held-out texts had to go. */
  train: Item[];
  validation: (Item & Sighting)[];
  test: (Item & TestSighting)[];
}

interface Setting {
  corpus: Corpus;
  trees: Trees;
  /** Each thread's key. Two with one key are the same thread. */
  threads: ReadonlyMap<string, string>;
  /** Without it, training counts as having seen nothing. */
  look: boolean;
}

/**
 * What training has seen of each held-out item. Where that leaves too
 * few to score, the copies go from training instead, provided that enough is then left in every split.
 */
export function findSightings(setting: Setting, items: Record<Split, Item[]>, repairs: Repairs): Sightings {
  const areEnough = (...splits: (Item & Sighting)[][]) => splits.every((one) => countSeen(one).enoughUnseen);
  const whole = compare(setting, items);
  if (areEnough(whole.validation, whole.test)) return whole;

  const textOf = ({ message }: Item) => setting.trees.messages.get(message)!.text;
  const [isCopy] = findCopies([items.train.map(textOf)], items.validation.concat(items.test).map(textOf));
  const marked = items.train.map((item, i) => ({ ...item, seen: isCopy![i] ? 'copy' : null }));
  const reduced = compare(setting, { ...items, train: items.train.filter((_, i) => !isCopy![i]) });
  if (!areEnough(marked, reduced.validation, reduced.test)) return whole;
  count(repairs, 'copy-of-held-out', items.train.length - reduced.train.length);
  return reduced;
}

function compare(
  { corpus, trees, threads, look }: Setting,
  { train, validation, test }: Record<Split, Item[]>,
): Sightings {
  const messageOf = ({ message }: Item) => trees.messages.get(message)!;
  const textsOf = (items: Item[]) => items.map((item) => messageOf(item).text);
  const conversations = threadKeys(corpus, trees, () => null);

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
    train,
    validation: validation.map((item, i) => ({ ...item, seen: ofValidation![i] ?? null })),
    test: test.map((item, i) => {
      const seen = ofTest![i] ?? null;
      const conversation = numbers.get(conversationOf(item))!;
      return { ...item, conversation, seen, seenInDevelopment: seen ?? inValidation![i] ?? null };
    }),
  };
}
