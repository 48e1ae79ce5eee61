import { bySplit, type Item, SINGLE_LABEL, type Split, UserError } from '@threadwise/contracts';
import { joinLabel, labelParts } from '@threadwise/labels';
import { compareText, groupBy, tally } from '@threadwise/lists';
import {
  type Corpus,
  count,
  type GivenItem,
  type IngestSettings,
  labelKey,
  mergedNames,
  quote,
  quoteAll,
  type Repairs,
} from '@threadwise/readers';

export interface Classes {
  /** The corpus's items, each labelled with the key of its class. */
  items: GivenItem[];

  /** Gives the items of each split the names of their classes in place of the keys. */
  name: (splits: Record<Split, Item[]>) => Record<Split, Item[]>;
}

/**
 * Joins the spellings of each label, and applies `mergeLabels`; in a label set, to each member. Names are settled after the split, by the
 * training items first, so that an edit to a test label never renames a class that a model was trained on.
 */
export function settleClasses(corpus: Corpus, settings: IngestSettings, repairs: Repairs): Classes {
  const { labelling = SINGLE_LABEL } = corpus;
  const tallyParts = (items: Item[]) => tally(items.flatMap(({ label }) => labelParts(labelling, label)));
  const renamed = <T extends Item>(items: T[], names: Map<string, string>) =>
    items.map((item) => {
      const parts = labelParts(labelling, item.label).map((part) => names.get(part)!);
      return { ...item, label: joinLabel(labelling, parts) };
    });

  const uses = tallyParts(corpus.items);
  const spellings = groupBy(uses.keys(), labelKey);
  const voted = new Set([...(corpus.ballots?.values() ?? [])].flat());
  const outvoted = new Set([...voted].flatMap((vote) => labelParts(labelling, vote).map(labelKey)));
  const named = new Set<string>();
  for (const label of (settings.mergeLabels ?? []).flatMap(({ from }) => from.map(String))) {
    const key = labelKey(label);
    if (!spellings.has(key) && !outvoted.has(key)) {
      throw new UserError(
        `data.mergeLabels names ${quote(label)}, which is no label in ${corpus.source}. ` +
          `Use one of ${quoteAll([...uses.keys()].sort(compareText))}.`,
      );
    }
    if (named.has(key)) throw new UserError(`data.mergeLabels names ${quote(label)} twice. Keep one.`);
    named.add(key);
  }
  const merged = mergedNames(settings);
  const keys = new Map(
    [...uses.keys()].map((label) => [label, labelKey(merged.get(labelKey(label)) ?? label)]),
  );

  return {
    items: renamed(corpus.items, keys),

    name(splits) {
      const training = new Set(splits.train.map(({ id }) => id));
      const votes = tallyParts(corpus.items.filter(({ id }) => training.has(id)));
      const names = new Map<string, string>();
      for (const [key, group] of spellings) {
        // Of equally frequent spellings, the one in plain letters and lower case wins.
        group.sort(
          (a, b) => (votes.get(b) ?? 0) - (votes.get(a) ?? 0) || isPlain(b) - isPlain(a) || compareText(b, a),
        );
        for (const other of group.slice(1)) count(repairs, 'label-spelling', uses.get(other));
        names.set(key, group[0]!);
      }
      // A label that is merged into an existing one joins it, however the setting spells that one.
      for (const name of merged.values()) names.set(labelKey(name), name);
      return bySplit((split) => renamed(splits[split], names));
    },
  };
}

const isPlain = (name: string) => Number(name === name.normalize('NFKC'));
