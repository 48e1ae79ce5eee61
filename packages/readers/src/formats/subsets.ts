import { UserError } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { quote, quoteAll } from '../quote.ts';

/** The part of a file that `data.subset` names, in any case. A file with one part needs no name. */
export function chooseSubset<T>(path: string, subsets: Map<string, T>, subset: string | undefined): T {
  const names = [...subsets.keys()].sort(compareText);
  if (names.length === 0) throw new UserError(`${path} holds no texts. Use the file as it is published.`);
  const matches = names.filter((name) => subset === undefined || name.toLowerCase() === subset.toLowerCase());
  if (matches.length === 1) return subsets.get(matches[0]!)!;
  const cause = subset === undefined ? 'holds several tasks' : `has no subset ${quote(subset)}`;
  throw new UserError(`${path} ${cause}. Set data.subset (or --subset) to one of ${quoteAll(names)}.`);
}
