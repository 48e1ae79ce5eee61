/** The node of the empty n-gram. */
export const ROOT = -2;
export const NONE = -1;

/**
 * Numbers n-grams from 0 as they are added; each is a shorter one plus a symbol. It is a hash table with open
 * addressing, since a large corpus has hundreds of millions of n-grams to look up, and can have more distinct ones
 * than the 2^24 that a Map holds.
 */
export class NgramTrie {
  readonly #parents: number[] = [];
  readonly #symbols: number[] = [];
  #slots = new Int32Array(1024).fill(NONE);

  find(parent: number, symbol: number): number {
    return this.#slots[this.#slotOf(parent, symbol)]!;
  }

  add(parent: number, symbol: number): number {
    const slot = this.#slotOf(parent, symbol);
    if (this.#slots[slot] !== NONE) return this.#slots[slot]!;
    const node = this.#parents.push(parent) - 1;
    this.#symbols.push(symbol);
    this.#slots[slot] = node;
    if (2 * node > this.#slots.length) {
      this.#slots = new Int32Array(2 * this.#slots.length).fill(NONE);
      this.#parents.forEach((above, each) => (this.#slots[this.#slotOf(above, this.#symbols[each]!)] = each));
    }
    return node;
  }

  spell(node: number): number[] {
    return node === ROOT ? [] : [...this.spell(this.#parents[node]!), this.#symbols[node]!];
  }

  /** The slot that holds this n-gram, or the empty one where it belongs. */
  #slotOf(parent: number, symbol: number): number {
    const mask = this.#slots.length - 1;
    const hash = Math.imul(Math.imul(parent, 0x9e3779b1) + symbol, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const node = this.#slots[slot]!;
      if (node === NONE || (this.#parents[node] === parent && this.#symbols[node] === symbol)) return slot;
    }
  }
}
