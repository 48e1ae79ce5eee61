import { COMMONEST, isWord } from './mask/words.ts';

/**
 * A text copies another if 85% of the words of the two are the same and in the same order, or if a passage of eight
 * words or more makes up two thirds of each. Case, punctuation, numbers, mentions and links play no part. A text of
 * under three words, or of under five very common ones, is a stock reply, and copies nothing.
 */
const SHARED_WORDS = 0.85;
const PASSAGE = { words: 8, share: 2 / 3 };
const FEWEST_WORDS = { common: 5, any: 3 };
/** Longer texts are compared by their start, which bounds the work for a pair. */
const MOST_WORDS = 200;

/** MinHash finds the pairs worth comparing: those that agree in a band of two hashes, and in enough hashes in all. */
const BANDS = 24;
const HASHES = 2 * BANDS;
const FEWEST_AGREEING = HASHES / 4;
/** A phrase that very many texts share would otherwise make the search quadratic. Other bands find their copies. */
const MOST_TRIED_A_BAND = 32;

/** Without spaces, each character is compared as a word. It counts as half of one in Han, and a quarter in the rest. */
const UNSPACED = String.raw`\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = String.raw`[[\p{L}\p{M}\p{N}]--[\p{sc=Han}${UNSPACED}]]+`;
const TOKEN = new RegExp(String.raw`${WORD}|(\p{sc=Han})|([${UNSPACED}])`, 'gv');
const IGNORED = /@USER|HTTPURL|['’]/g;
const NUMBER = /^\p{N}+$/u;

export function isStockReply(masked: string): boolean {
  return wordsOf(masked) === null;
}

/** Equal for texts that differ only in case, punctuation, numbers, mentions or links. Null for a stock reply. */
export function wordingOf(masked: string): string | null {
  return wordsOf(masked)?.join() ?? null;
}

/**
 * Whether each text of each list copies one of `originals`, which are read once and not kept. Each list is searched
 * apart, so that what is found in one does not depend on another.
 */
export function findCopies(lists: readonly (readonly string[])[], originals: Iterable<string>): boolean[][] {
  const searches = lists.map(startSearch);
  const signature = new Int32Array(HASHES);
  for (const original of originals) {
    const words = wordsOf(original);
    if (words === null) continue;
    const key = keyOf(words);
    sign(words, signature);
    for (const { distinct, similarTo } of searches) {
      const equal = distinct.get(key);
      if (equal) equal.isCopy = true;
      for (const entry of similarTo(signature))
        entry.isCopy = areAlike(entry.words, words) || sharePassage(entry.words, words);
    }
  }
  return searches.map(({ entries }) => entries.map((entry) => entry?.isCopy ?? false));
}

function startSearch(texts: readonly string[]) {
  const distinct = new Map<string, Entry>();
  const entries = texts.map((text) => {
    const words = wordsOf(text);
    if (words === null) return null;
    const key = keyOf(words);
    if (!distinct.has(key)) distinct.set(key, { words, isCopy: false, lastTried: 0 });
    return distinct.get(key)!;
  });
  return { entries, distinct, similarTo: indexEntries([...distinct.values()]) };
}

interface Entry {
  words: Int32Array;
  isCopy: boolean;
  /** The last original that it was offered to, since several bands may find one pair. */
  lastTried: number;
}

/** A hash of each word. Null for a stock reply. */
function wordsOf(masked: string): Int32Array | null {
  const words: number[] = [];
  let [count, isCommon] = [0, true];
  const text = masked.replace(IGNORED, '').normalize('NFKC').toLowerCase();
  TOKEN.lastIndex = 0;
  for (let match; words.length < MOST_WORDS && (match = TOKEN.exec(text));) {
    const [token] = match;
    if (NUMBER.test(token)) continue;
    count += match[1] ? 0.5 : match[2] ? 0.25 : 1;
    isCommon &&=
      count < FEWEST_WORDS.common && ((match[1] ?? match[2]) !== undefined || isWord(token, COMMONEST));
    let hash = 0;
    for (let i = 0; i < token.length; i++) hash = mix(hash, token.charCodeAt(i));
    words.push(hash);
  }
  return count < FEWEST_WORDS[isCommon ? 'common' : 'any'] ? null : Int32Array.from(words);
}

function keyOf({ buffer }: Int32Array): string {
  return Buffer.from(buffer).toString('latin1');
}

function mix(a: number, b: number): number {
  const x = Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + b;
  const y = Math.imul(x ^ (x >>> 13), 0x297a2d39);
  return y ^ (y >>> 16);
}

/** For each of the hash functions, its least value over the pairs of neighbouring words. */
function sign(words: Int32Array, signature: Int32Array): Int32Array {
  signature.fill(2 ** 31 - 1);
  for (let i = 1; i < words.length; i++) {
    const pair = mix(words[i - 1]!, words[i]!);
    for (let h = 0; h < HASHES; h++) signature[h] = Math.min(signature[h]!, mix(pair, h));
  }
  return signature;
}

/** Gives the function from a text's signature to the entries that are not yet copies, and may be copies of it. */
function indexEntries(entries: readonly Entry[]) {
  // A hash table of linked lists. Node n stands for band n % BANDS of entry ⌊n / BANDS⌋.
  const next = new Int32Array(entries.length * BANDS);
  const heads = new Int32Array(2 * next.length + 1).fill(-1);
  const slotOf = (signature: Int32Array, band: number) =>
    (mix(mix(band, signature[2 * band]!), signature[2 * band + 1]!) >>> 0) % heads.length;
  const signatures = new Int32Array(entries.length * HASHES);
  entries.forEach(({ words }, e) => {
    const signature = sign(words, signatures.subarray(e * HASHES, (e + 1) * HASHES));
    for (let band = 0; band < BANDS; band++) {
      const slot = slotOf(signature, band);
      [next[e * BANDS + band], heads[slot]] = [heads[slot]!, e * BANDS + band];
    }
  });

  let number = 0;
  return (signature: Int32Array): Entry[] => {
    const found: Entry[] = [];
    number++;
    for (let band = 0; band < BANDS; band++) {
      let node = heads[slotOf(signature, band)]!;
      for (let tried = 0; node >= 0 && tried < MOST_TRIED_A_BAND; tried++, node = next[node]!) {
        const e = Math.floor(node / BANDS);
        const entry = entries[e]!;
        if (entry.isCopy || entry.lastTried === number) continue;
        entry.lastTried = number;
        let agreeing = 0;
        for (let h = 0; h < HASHES; h++) if (signatures[e * HASHES + h] === signature[h]) agreeing++;
        if (agreeing >= FEWEST_AGREEING) found.push(entry);
      }
    }
    return found;
  };
}

function sharePassage(a: Int32Array, b: Int32Array): boolean {
  const length = Math.max(PASSAGE.words, Math.ceil(PASSAGE.share * Math.max(a.length, b.length)));
  const [whole, bytes] = [keyOf(b), Int32Array.BYTES_PER_ELEMENT];
  const key = keyOf(a);
  for (let at = 0; at + length <= a.length; at++)
    if (whole.includes(key.slice(at * bytes, (at + length) * bytes))) return true;
  return false;
}

/** By their longest common subsequence. */
function areAlike(a: Int32Array, b: Int32Array): boolean {
  const needed = (SHARED_WORDS * (a.length + b.length)) / 2;
  const longest = new Int32Array(b.length + 1);
  for (let i = 0; i < a.length && longest[b.length]! + a.length - i >= needed; i++) {
    for (let j = 0, diagonal = 0; j < b.length; j++) {
      const above = longest[j + 1]!;
      longest[j + 1] = a[i] === b[j] ? diagonal + 1 : Math.max(above, longest[j]!);
      diagonal = above;
    }
  }
  return longest[b.length]! >= needed;
}
