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
  /** [1] L. */
  longest: 'int64',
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
  const tokens = sequences.flatMap((sequence) => [...sequence]);
  const words = [...new Set(tokens)];
  const places = new Map(words.map((word, place) => [word, place]));
  const first = offsetsOf(sequences).slice(0, -1);
  const paddingFrom = (startOf: (sequence: Int32Array) => number) =>
    sequences.flatMap((sequence) =>
      new Array<number>(longest).fill(MASKED).fill(0, startOf(sequence), sequence.length),
    );
  return {
    words,
    word: tokens.map((token) => places.get(token)!),
    sequence: sequences.flatMap((sequence, i) => Array.from(sequence, () => i)),
    position: sequences.flatMap((sequence) => [...sequence.keys()]),
    first,
    key: keys,
    longest: [longest],
    padding: paddingFrom(() => 0),
    target: sequences.flatMap((sequence, i) =>
      Array.from(sequence.keys(), (position) => first[i]! + position).slice(targetStart(sequence)),
    ),
    targetPadding: paddingFrom(targetStart),
  };
}

/** The token that ends a sequence also ends each separator, and no text yields it. A lone claim starts at 0. */
function targetStart(sequence: Int32Array): number {
  return sequence.subarray(0, -1).lastIndexOf(sequence.at(-1)!) + 1;
}
