import type { Truncation } from '@threadwise/contracts';
import { sum } from '@threadwise/lists';

/** A claim as it enters an input. */
export interface Block {
  /** Tokens that stay whole: the prefixes, and the separator after the block. */
  fixed: number;
  /** Tokens of the text. */
  length: number;
}

/** Under `texts`, an earlier claim is dropped only if it cannot keep this many tokens. */
const LEAST_TOKENS = 24;
/** And the target, which is what is classified, keeps up to this share of the input. */
const TARGET_SHARE = 1 / 3;

export interface Truncated<B> {
  /** In reading order, each with the `length` of text that fits. */
  kept: B[];
  shortened: boolean;
  /** Tokens left for the texts. If negative, the rest is void. */
  room: number;
}

/**
 * Fits the initial claim, if it is read, and the claims that `backwards` yields from the target up, into `budget` tokens.
 */
export function truncate<B extends Block>(
  how: Truncation,
  first: B | undefined,
  backwards: Iterable<B>,
  budget: number,
): Truncated<B> {
  const share = how === 'texts' ? Math.floor(budget * TARGET_SHARE) : 0;
  const most = how === 'texts' ? { target: share, other: LEAST_TOKENS } : undefined;
  const whole = dropClaims(first, backwards, budget, most);
  const room = whole.reduce((left, { fixed }) => left - fixed, budget);
  const wanted = whole.map(({ length }) => length);
  if (room < 0 || sum(wanted) <= room) return { kept: whole, shortened: false, room };

  const even = shorten(wanted, room);
  const target = Math.min(wanted.at(-1)!, share, Math.floor(room / 2));
  const lengths = even.at(-1)! >= target ? even : [...shorten(wanted.slice(0, -1), room - target), target];
  return { kept: whole.map((block, i) => ({ ...block, length: lengths[i]! })), shortened: true, room };
}

/**
 * Drops the oldest claims until the blocks fit in `budget` tokens, but never `first`, the parent or the target. A text
 * counts for at `most` so many. `backwards` is read only as far as fits, so a chain's depth costs nothing.
 */
export function dropClaims<B extends Block>(
  first: B | undefined,
  backwards: Iterable<B>,
  budget: number,
  most = { target: Infinity, other: Infinity },
): B[] {
  const kept: B[] = [];
  let used = first ? first.fixed + Math.min(first.length, most.other) : 0;
  for (const block of backwards) {
    used += block.fixed + Math.min(block.length, kept.length === 0 ? most.target : most.other);
    if (used > budget && kept.length >= 2) break;
    kept.push(block);
  }
  if (first) kept.push(first);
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
