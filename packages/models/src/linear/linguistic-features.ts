/** These lists stand in for a part-of-speech tagger. */
const CONJUNCTIONS = ['and', 'but', 'or', 'nor', 'yet', '&'];
const SENTENCE_ENDS = ['.', '!', '?'];

export const LINGUISTIC_FEATURES = 10;

/** The ten features that Ferreira and Vlachos take from Simaki et al. (2018), in their order. Counts are raw. */
export function linguisticFeatures(tokens: readonly string[]): number[] {
  const words = tokens.filter((token) => !/^[^\p{L}\p{N}_]$/u.test(token));
  const uses = new Map<string, number>();
  for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);
  const wordsUsed = (times: number) => [...uses.values()].filter((count) => count === times).length;
  const among = (list: readonly string[]) => tokens.filter((token) => list.includes(token)).length;
  const [commas, sentenceEnds] = [among([',']), among(SENTENCE_ENDS)];
  return [
    characterCount(words.join('')) / Math.max(1, words.length),
    among(CONJUNCTIONS),
    tokens.length,
    commas,
    sentenceEnds,
    wordsUsed(1),
    uses.size,
    characterCount(tokens.join(' ')),
    commas + sentenceEnds,
    wordsUsed(2),
  ];
}

function characterCount(text: string): number {
  return Array.from(text).length;
}
