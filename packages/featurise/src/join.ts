import { countRows, type Texts } from '@threadwise/tables';

/** A hash join on packed texts: returns the function that gives the row in `keys` of each of some others, or -1. */
export function joinOn(keys: Texts): (others: Texts) => Int32Array {
  // Open addressing, at most half full.
  const bits = 33 - Math.clz32(countRows(keys));
  const slots = new Int32Array(2 ** bits).fill(-1);
  const slotOf = (texts: Texts, row: number) => {
    let slot = hash(texts, row) >>> (32 - bits);
    while (slots[slot]! >= 0 && !areEqual(keys, slots[slot]!, texts, row))
      slot = (slot + 1) & (slots.length - 1);
    return slot;
  };
  for (let row = 0; row < countRows(keys); row++) slots[slotOf(keys, row)] = row;
  return (others) => new Int32Array(countRows(others)).map((_, row) => slots[slotOf(others, row)]!);
}

/** FNV-1a, with a last product that carries its low bits to the high ones. */
function hash({ bytes, offsets }: Texts, row: number): number {
  let state = 0x811c9dc5;
  for (let i = offsets[row]!; i < offsets[row + 1]!; i++) state = Math.imul(state ^ bytes[i]!, 0x01000193);
  return Math.imul(state, 0x9e3779b1);
}

function areEqual(a: Texts, rowA: number, b: Texts, rowB: number): boolean {
  let [i, j] = [a.offsets[rowA]!, b.offsets[rowB]!];
  const end = a.offsets[rowA + 1]!;
  if (end - i !== b.offsets[rowB + 1]! - j) return false;
  while (i < end) if (a.bytes[i++] !== b.bytes[j++]) return false;
  return true;
}
