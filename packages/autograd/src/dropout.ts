import { createRandom } from '@threadwise/random';
import { mod, slice } from './arithmetic.ts';
import { lookUpRows, mul } from './ops.ts';
import { constant, type Dim, type Value } from './value.ts';

const POOL_ROWS = 2048;
const PRIME = 2 ** 31 - 1;

/** Keys must lie below this, so that the products which hash them fit in an int64. */
export const KEY_LIMIT = 2 ** 32;

/**
 * Drops entries of `x` and scales the rest. `keys` has one integer for each row of `x` (the shape of `x` less
 * its last axis). A row's mask depends only on the seed, `site` and its key, and not on where the row lies.
 */
export type Dropout = (x: Value, rate: number, site: string, keys: Value) => Value;

export const NO_DROPOUT: Dropout = (x) => x;

/**
 * Masks are rows of a seeded pool. ONNX's Dropout operator is many times slower, and its random state can be
 * neither saved nor tied to an item. `maxWidth` bounds rows whose width is known only at run time.
 */
export function seededDropout(seed: number, maxWidth: number): Dropout {
  const pools = new Map<number, Map<Dim, Value>>();

  function poolFor(rate: number, width: Dim): Value {
    const byWidth = pools.get(rate) ?? new Map<Dim, Value>();
    pools.set(rate, byWidth);
    const pool =
      byWidth.get(width) ??
      (typeof width === 'number' ? maskPool(seed, rate, width) : slice(poolFor(rate, maxWidth), 1, 0, width));
    byWidth.set(width, pool);
    return pool;
  }

  return (x, rate, site, keys) => {
    if (rate === 0) return x;
    // Squaring keeps neighbouring keys from landing a fixed number of rows apart.
    const spread = mod(mul(keys, 1 + createRandom(seed, 'site', site).below(PRIME - 1)), PRIME);
    const rows = mod(mod(mul(spread, spread), PRIME), POOL_ROWS);
    return mul(x, lookUpRows(poolFor(rate, x.shape.at(-1)!), rows));
  };
}

/** Every column keeps the same number of rows and has mean 1, so that a finite pool favours no unit. */
function maskPool(seed: number, rate: number, width: number): Value {
  const random = createRandom(seed, 'masks', rate, width);
  const kept = Math.max(1, Math.round((1 - rate) * POOL_ROWS));
  const data = new Float32Array(POOL_ROWS * width).fill(POOL_ROWS / kept);
  for (let column = 0; column < width; column++) {
    for (let toDrop = POOL_ROWS - kept; toDrop > 0;) {
      const at = random.below(POOL_ROWS) * width + column;
      if (data[at] !== 0) toDrop--;
      data[at] = 0;
    }
  }
  return constant({ data, shape: [POOL_ROWS, width] });
}
