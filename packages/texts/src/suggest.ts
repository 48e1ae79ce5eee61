import { closest, distance } from 'fastest-levenshtein';

/** Suggests the known word that `word` is a slip of, or else lists them all. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const meant = slipOf(word, known);
  return meant === undefined ? `Use one of: ${known.join(', ')}.` : `Did you mean "${meant}"?`;
}

export function slipOf(word: string, known: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[-_+]/g, '');
  const nearest = closest(plain(word), known.map(plain));
  if (distance(plain(word), nearest) > Math.max(2, word.length / 2)) return undefined;
  return known.find((other) => plain(other) === nearest);
}

const MOST_NAMED = 3;

export function someOf(names: string[]): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
