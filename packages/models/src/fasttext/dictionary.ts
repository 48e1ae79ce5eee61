import { nistTokens } from '../linear/nist-tokens.ts';
import { type SparseMatrix, sparseRows } from '../linear/sparse-matrix.ts';

const BUCKETS = 2_000_000;

/** fastText ends each text with this word, whose vector serves as a bias. No NIST token can spell it. */
const END = '</s>';

/** What has a vector: each word seen in training, then each hash bucket that an n-gram fell into. */
export interface Dictionary {
  /** The longest n-gram, in words. */
  wordNgrams: number;
  words: string[];
  buckets: Int32Array;
}

export function fitDictionary(texts: readonly Int32Array[], wordNgrams: number): Dictionary {
  const words = new Set<string>();
  const buckets = new Set<number>();
  for (const text of texts) {
    const line = lineOf(text);
    for (const word of line) words.add(word);
    for (const bucket of bucketsOf(line, wordNgrams)) buckets.add(bucket);
  }
  return { wordNgrams, words: [...words], buckets: Int32Array.from(buckets) };
}

/**
 * A row a text, which averages its words and n-grams. As in fastText, an unknown word is left out, while an unused
 * bucket adds nothing and still counts in the mean.
 */
export function averages(
  { wordNgrams, words, buckets }: Dictionary,
  texts: readonly Int32Array[],
): SparseMatrix {
  const columns = new Map([...words, ...buckets].map((entry, column) => [entry, column]));
  return sparseRows(columns.size, texts, (text, add) => {
    const line = lineOf(text);
    const entries = [...line.filter((word) => columns.has(word)), ...bucketsOf(line, wordNgrams)];
    for (const entry of entries) {
      const column = columns.get(entry);
      if (column !== undefined) add(column, 1 / entries.length);
    }
  });
}

function lineOf(text: Int32Array): string[] {
  return [...nistTokens(text), END];
}

/** The bucket of each run of 2 to `wordNgrams` words. */
function bucketsOf(line: readonly string[], wordNgrams: number): number[] {
  const buckets: number[] = [];
  for (let start = 0; start < line.length; start++) {
    for (let end = start + 2; end <= Math.min(start + wordNgrams, line.length); end++) {
      buckets.push(fnv1a(line.slice(start, end).join(' ')) % BUCKETS);
    }
  }
  return buckets;
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
