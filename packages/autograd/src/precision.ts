/** Matrix products at a lower precision, as rewrites of a graph. */
import { memoised } from '@threadwise/lists';
import type { Device, Precision } from '@threadwise/contracts';
import { cast, toFloat } from './arithmetic.ts';
import { integerProducts, roundedProducts } from './integer-products.ts';
import { providerOf } from './providers.ts';
import { nodeOf, type Rewrite } from './rewrites.ts';
import { apply, type Node, type Value } from './value.ts';

/** Products with a weight or of attention. Sums are written as MatMul, and so stay in 32 bits. */
const PRODUCTS = ['Gemm', 'com.microsoft:FusedMatMul'];
/** These only move numbers, so a product's result can pass through them in 16 bits. */
const MOVES = ['Gather', 'Reshape'];

export function rewriteFor(precision: Precision, device: Device): Rewrite {
  const support = providerOf(device).precisions[precision];
  if (!support) return () => undefined;
  if (precision === 'int8') return support === 'native' ? integerProducts() : roundedProducts();
  return halfProducts(precision === 'bf16' ? 'bfloat16' : 'float16', support === 'native');
}

/** What to tell the user, if the device does not simply have the precision. */
export function precisionCaveat(precision: Precision, device: Device): string | undefined {
  const support = providerOf(device).precisions[precision];
  if (precision === 'fp32' || support === 'native') return undefined;
  return support
    ? `${device} has no ${precision} products, so it rounds as ${precision} does and multiplies in fp32, which gains no speed`
    : `${device} has no ${precision} products, so it uses fp32`;
}

function halfProducts(dtype: 'float16' | 'bfloat16', native: boolean): Rewrite {
  const made = new WeakSet<Node>();
  const remake = (value: Value, node: Node, inputs: Value[]) => {
    const y = apply(node.op, inputs, { dtype: inputs[0]!.dtype, shape: value.shape }, node.attributes);
    made.add(nodeOf(y, node.op)!);
    return y;
  };
  const isHalf = (x: Value): boolean => {
    const move = nodeOf(x, ...MOVES);
    return move ? isHalf(move.inputs[0]!) : nodeOf(x, ...PRODUCTS) !== undefined;
  };
  // One copy for all readers. A weight's is made once a step, outside the loop over micro-batches.
  const half: (x: Value) => Value = memoised((x) => {
    if (!isHalf(x)) return cast(x, dtype);
    const [move, product] = [nodeOf(x, ...MOVES), nodeOf(x, ...PRODUCTS)!];
    if (move) return remake(x, move, move.inputs.with(0, half(move.inputs[0]!)));
    if (native) return remake(x, product, product.inputs.map(half));
    return cast(
      remake(
        x,
        product,
        product.inputs.map((operand) => toFloat(half(operand))),
      ),
      dtype,
    );
  });
  return (value) => {
    const node = nodeOf(value, ...PRODUCTS);
    return node && !made.has(node) ? toFloat(half(value)) : undefined;
  };
}
