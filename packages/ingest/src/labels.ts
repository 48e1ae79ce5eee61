import { compareText, UserError } from '@threadwise/contracts';
import type { Corpus, GivenItem, IngestSettings } from './corpus.ts';
import { groupBy, tally } from './grouping.ts';
import { quote, quoteAll } from './quote.ts';
import { count, type Repairs } from './repairs.ts';
import { withoutPointZero } from './values.ts';

export function tidyLabel(label: string): string {
  return withoutPointZero(label.normalize('NFC').trim().replace(/\s+/g, ' '));
}

/** Equal for two spellings of one label. */
export function labelKey(label: string): string {
  return tidyLabel(label.normalize('NFKC'))
    .toLowerCase()
    .replace(/(?<=\p{L})\.$/u, '');
}

/** Gives each label one spelling, then applies `mergeLabels`. */
export function settleLabels(
  corpus: Corpus,
  { mergeLabels = [] }: IngestSettings,
  repairs: Repairs,
): GivenItem[] {
  const uses = tally(corpus.items.map(({ label }) => label));
  const spellings = groupBy(uses.keys(), labelKey);
  const names = new Map<string, string>();
  for (const [key, group] of spellings) {
    // Of equally frequent spellings, the one in lower case wins.
    group.sort((a, b) => uses.get(b)! - uses.get(a)! || compareText(b, a));
    for (const rarer of group.slice(1)) count(repairs, 'label-spelling', uses.get(rarer));
    names.set(key, group[0]!);
  }

  const merged = new Map<string, string>();
  for (const { from, to } of mergeLabels) {
    for (const label of from.map(String)) {
      const key = labelKey(label);
      if (!names.has(key)) {
        throw new UserError(
          `data.mergeLabels names ${quote(label)}, which is no label in ${corpus.source}. ` +
            `Use one of ${quoteAll([...names.values()].sort(compareText))}.`,
        );
      }
      if (merged.has(key)) throw new UserError(`data.mergeLabels names ${quote(label)} twice. Keep one.`);
      merged.set(key, tidyLabel(String(to)));
    }
  }

  // A label that is merged into an existing one joins it, however the setting spells that one.
  const targets = new Map([...merged.values()].map((name) => [labelKey(name), name]));
  const settled = new Map<string, string>();
  for (const [key, group] of spellings) {
    const name = merged.get(key) ?? names.get(key)!;
    for (const spelling of group) settled.set(spelling, targets.get(labelKey(name)) ?? name);
  }
  return corpus.items.map((item) => ({ ...item, label: settled.get(item.label)! }));
}
