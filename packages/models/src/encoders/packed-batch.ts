import { type Lists, offsetsOf } from '@threadwise/autograd';

/** Added to the attention scores of padding, it leaves them no weight after the softmax. */
export const MASKED = -1e9;

/** B sequences with T tokens in all, packed end to end. The longest has L tokens. */
export const BATCH_FIELDS = {
  /** The distinct rows of the embedding matrix that occur. */
  words: 'int64',
  /** [T] each token's place in `words`. */
  word: 'int64',
  /** [T] each token's sequence, from 0 to B − 1. */
  sequence: 'int64',
  /** [T] each token's place in its sequence. */
  position: 'int64',
  /** [B] each sequence's first token. */
  first: 'int64',
  /** [B] each sequence's dropout key. */
  key: 'int64',
  /** [L] from 0 to L − 1. */
  positions: 'int64',
  /** [B · L] 0 at tokens, MASKED beyond them. */
  padding: 'float32',
  /** The tokens of the target claims, as rows of [T]. */
  target: 'int64',
  /** [B · L] 0 at those, MASKED elsewhere. */
  targetPadding: 'float32',
} as const;

export type BatchField = keyof typeof BATCH_FIELDS;

/** `sequences` hold rows of the embedding matrix. `keys` matter only under dropout. */
export function packBatch(
  sequences: readonly Int32Array[],
  keys = sequences.map(() => 0),
): Lists<BatchField> {
  const longest = sequences.reduce((most, { length }) => Math.max(most, length), 0);
  const first = offsetsOf(sequences).slice(0, -1);
  const places = new Map<number, number>();
  const [word, sequence, position, target] = [[], [], [], []] as [number[], number[], number[], number[]];
  const padding = new Array<number>(sequences.length * longest).fill(MASKED);
  const targetPadding = padding.slice();
  // One plain loop, since a GPU waits for it.
  sequences.forEach((tokens, i) => {
    const start = targetStart(tokens);
    padding.fill(0, i * longest, i * longest + tokens.length);
    targetPadding.fill(0, i * longest + start, i * longest + tokens.length);
    tokens.forEach((token, at) => {
      word.push(places.get(token) ?? places.set(token, places.size).size - 1);
      sequence.push(i);
      position.push(at);
      if (at >= start) target.push(first[i]! + at);
    });
  });
  const [words, positions] = [[...places.keys()], [...Array(longest).keys()]];
  return { words, word, sequence, position, first, key: keys, positions, padding, target, targetPadding };
}

/** The token that ends a sequence also ends each separator, and no text yields it. A lone claim starts at 0. */
function targetStart(sequence: Int32Array): number {
  return sequence.subarray(0, -1).lastIndexOf(sequence.at(-1)!) + 1;
}
