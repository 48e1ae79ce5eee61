import { compareText } from '@threadwise/lists';
import { nistTokens } from './nist-tokens.ts';
import { STOP_WORDS } from './stop-words.ts';

let stopWords: Set<string> | undefined;

/**
 * Unigrams and bigrams as scikit-learn's CountVectorizer makes them: a word is a run of two or more letters, digits
 * or underscores, and stop words go before the bigrams are formed.
 */
export function termsOf(tokens: readonly string[]): string[] {
  const stop = (stopWords ??= new Set(STOP_WORDS.split(/\s/)));
  const words = (tokens.join(' ').match(/[\p{L}\p{N}_]{2,}/gu) ?? []).filter((word) => !stop.has(word));
  return words.concat(words.slice(1).map((word, i) => `${words[i]!} ${word}`));
}

/** The `limit` terms that occur most often, the alphabet breaking ties. */
export function frequentTerms(texts: readonly Int32Array[], limit: number): string[] {
  const mostFrequent = (isCandidate: (term: string) => boolean) => {
    const counts = new Map<string, number>();
    for (const text of texts) {
      for (const term of termsOf(nistTokens(text))) {
        if (isCandidate(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
      }
    }
    return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || compareText(a, b));
  };
  // A large corpus has more bigrams than a Map holds. None is more frequent than its words, so few need counting.
  const words = mostFrequent((term) => !term.includes(' '));
  const least = words[limit - 1]?.[1] ?? 0;
  const frequent = new Set(words.filter(([, count]) => count >= least).map(([word]) => word));
  return mostFrequent((term) => term.split(' ').every((word) => frequent.has(word)))
    .slice(0, limit)
    .map(([term]) => term);
}
