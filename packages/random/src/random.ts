import { createHash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

export interface Random {
  /** Uniform in [0, 1). */
  uniform: () => number;
  /** Uniform over the integers 0 to `bound` - 1. */
  below: (bound: number) => number;
  /** Standard normal. */
  normal: () => number;
  pick: <T>(values: readonly T[]) => T;
  /** A shuffled copy. */
  shuffle: <T>(values: readonly T[]) => T[];
}

/**
 * The stream named by `name`, such as `createRandom(seed, 'epoch', 3)`. Streams with different names are
 * independent, so a draw added in one place never shifts the draws of another.
 */
export function createRandom(...name: (string | number)[]): Random {
  const digest = createHash('sha256').update(JSON.stringify(name)).digest();
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => digest.readInt32LE(at)));
  const uniform = () => uniformFloat64(generator);
  const below = (bound: number) => uniformInt(generator, 0, bound - 1);
  return {
    uniform,
    below,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    pick: (values) => values[below(values.length)]!,
    shuffle(values) {
      const copy = [...values];
      for (let last = copy.length - 1; last > 0; last--) {
        const other = below(last + 1);
        [copy[last], copy[other]] = [copy[other]!, copy[last]!];
      }
      return copy;
    },
  };
}
