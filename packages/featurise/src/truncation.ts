/** A claim as it enters an input. */
export interface Block {
  /** Tokens that stay whole: the prefixes, and the separator after the block. */
  fixed: number;
  /** Tokens of the text. */
  length: number;
}

/**
 * Drops c_1, c_2, ... until the blocks fit in `budget` tokens, but never c_0, the parent or the target.
 * `backwards` yields c_n down to c_1, and is read only as far as fits, so a chain's depth costs nothing.
 */
export function dropClaims<B extends Block>(first: B, backwards: Iterable<B>, budget: number): B[] {
  const kept: B[] = [];
  let used = first.fixed + first.length;
  for (const block of backwards) {
    used += block.fixed + block.length;
    if (used > budget && kept.length >= 2) break;
    kept.push(block);
  }
  kept.push(first);
  return kept.reverse();
}

/**
 * The lengths left by taking tokens from the longest text, one at a time, until they sum to at most `room`.
 * Of equally long texts the earliest gives way, so the target is favoured.
 */
export function shorten(lengths: readonly number[], room: number): number[] {
  // Raise a common ceiling: each text that lies under it leaves more room for the longer ones.
  let left = room;
  let longer = lengths.length;
  for (const length of lengths.toSorted((a, b) => a - b)) {
    if (length * longer > left) break;
    left -= length;
    longer--;
  }
  if (longer === 0) return [...lengths];
  const ceiling = Math.floor(left / longer);
  const spare = left % longer;
  return lengths.map((length) => (length <= ceiling ? length : ceiling + (--longer < spare ? 1 : 0)));
}
