/** Matrix products at a lower precision, as rewrites of a graph. */
import type { Device, Precision } from '@threadwise/contracts';
import { cast } from './arithmetic.ts';
import { integerProducts } from './integer-products.ts';
import { providerOf } from './providers.ts';
import { memoised, type Rewrite } from './rewrites.ts';
import { apply, type Value } from './value.ts';

/** Products with a weight or of attention. Sums are written as MatMul, and so stay in 32 bits. */
const PRODUCTS = ['Gemm', 'com.microsoft:FusedMatMul'];

export function rewriteFor(precision: Precision, device: Device): Rewrite {
  if (precision === 'int8') return integerProducts();
  if (precision === 'fp16') return halfProducts(providerOf(device).hasHalf);
  return () => undefined;
}

/**
 * The CPU provider would silently compute such a product in 32 bits and skip the rounding, so there the operands
 * and the result are rounded through 16 bits instead. That is slower, and gives a GPU's arithmetic.
 */
function halfProducts(hasHalf: boolean): Rewrite {
  const made = new WeakSet<Value>();
  // One copy for all readers. A weight's is made once a step, outside the loop over micro-batches.
  const half = memoised((x) => cast(x, 'float16'));
  const rounded = memoised((x) => cast(half(x), 'float32'));
  return (value) => {
    const node = value.source.kind === 'result' && value.source.node;
    if (!node || !PRODUCTS.includes(node.op) || made.has(value)) return undefined;
    const inputs = node.inputs.map(hasHalf ? half : rounded);
    const y = apply(node.op, inputs, { dtype: inputs[0]!.dtype, shape: value.shape }, node.attributes);
    made.add(y);
    return hasHalf ? cast(y, 'float32') : rounded(y);
  };
}
