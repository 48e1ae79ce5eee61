/** Matrix products at a lower precision, as rewrites of a graph. */
import type { Device, Precision } from '@threadwise/contracts';
import { cast, div, max, reduce } from './arithmetic.ts';
import { add, mul, reshape } from './ops.ts';
import { providerOf } from './providers.ts';
import type { Rewrite } from './rewrites.ts';
import { apply, integers, scalar, type Value } from './value.ts';

/** Products with a weight or of attention. Sums are written as MatMul, and so stay in 32 bits. */
const PRODUCTS = ['Gemm', 'com.microsoft:FusedMatMul'];

/** Seven bits: without VNNI, x86 adds pairs of 8-bit products in 16 bits, where eight would overflow. */
const LARGEST_WEIGHT = 63;
const LARGEST_ACTIVATION = 127;
const ACTIVATION_ZERO = 128;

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
  const half = once((x) => cast(x, 'float16'));
  const rounded = once((x) => cast(half(x), 'float32'));
  return (value) => {
    const node = value.source.kind === 'result' && value.source.node;
    if (!node || !PRODUCTS.includes(node.op) || made.has(value)) return undefined;
    const inputs = node.inputs.map(hasHalf ? half : rounded);
    const y = apply(node.op, inputs, { dtype: inputs[0]!.dtype, shape: value.shape }, node.attributes);
    made.add(y);
    return hasHalf ? cast(y, 'float32') : rounded(y);
  };
}

/**
 * Dense layers in 8-bit integers, for prediction. Each token and each output unit has a scale of its own, so an
 * item's result does not depend on the items beside it.
 */
function integerProducts(): Rewrite {
  const tokens = once((x) => quantiseRows(x, LARGEST_ACTIVATION, ACTIVATION_ZERO));
  return ({ primitive, shape }) => {
    if (primitive?.name !== 'linear') return undefined;
    const [x, weight, bias] = primitive.inputs;
    const [a, b] = [tokens(x), quantiseRows(weight, LARGEST_WEIGHT, 0)];
    const columns = apply('Transpose', [b.rows], { dtype: 'int8', shape: weight.shape.toReversed() });
    const zero = cast(integers([ACTIVATION_ZERO], []), 'uint8');
    const inputs = [a.rows, columns, scalar(1), b.scales, zero];
    const y = apply('com.microsoft:MatMulIntegerToFloat', inputs, { dtype: 'float32', shape });
    return add(mul(y, reshape(a.scales, [x.shape[0]!, 1])), bias);
  };
}

/** Each row is about `scale · (integer − zero)`, with integers no further than `largest` from `zero`. */
function quantiseRows(x: Value, largest: number, zero: number): { rows: Value; scales: Value } {
  const dtype = zero === 0 ? 'int8' : 'uint8';
  const extent = max(reduce('Max', x), mul(reduce('Min', x), -1));
  const scales = reshape(div(max(extent, 1e-20), largest), [x.shape[0]!]);
  const zeros = cast(add(mul(scales, 0), zero), dtype);
  return {
    rows: apply('QuantizeLinear', [x, scales, zeros], { dtype, shape: x.shape }, { axis: 0 }),
    scales,
  };
}

function once<T>(make: (x: Value) => T): (x: Value) => T {
  const made = new Map<Value, T>();
  return (x) => made.get(x) ?? made.set(x, make(x)).get(x)!;
}
