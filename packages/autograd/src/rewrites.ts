import { unary } from './arithmetic.ts';
import { mul } from './ops.ts';
import { apply, type Value } from './value.ts';

/** Other forms of a graph's operations. They replace values as the ONNX file is written, after any gradient is taken. */

/** What to compute in place of a value, if anything. */
export type Rewrite = (value: Value) => Value | undefined;

/** Training keeps Φ(x) for the gradient. Without one, the runtime's own operator makes a single pass. */
export const fusedGelu: Rewrite = ({ primitive }) =>
  primitive?.name === 'gelu' ? unary('com.microsoft:Gelu')(primitive.inputs[0]) : undefined;

/** Spells out the batched product that only ONNX Runtime has, for a file that other runtimes may read. */
export const standardOperators: Rewrite = (value) => {
  if (value.source.kind !== 'result' || value.source.node.op !== 'com.microsoft:FusedMatMul')
    return undefined;
  const { inputs, attributes } = value.source.node;
  const operands = ['A', 'B'].map((side, i) => {
    const x = inputs[i]!;
    let perm = [...x.shape.keys()];
    if (attributes[`transBatch${side}`]) perm = [...perm.slice(1, -1), 0, perm.at(-1)!];
    if (attributes[`trans${side}`]) perm = [...perm.slice(0, -2), ...perm.slice(-2).reverse()];
    if (perm.every((axis, place) => axis === place)) return x;
    return apply('Transpose', [x], { dtype: x.dtype, shape: perm.map((axis) => x.shape[axis]!) }, { perm });
  });
  const scale = (attributes.alpha as { float: number }).float;
  const y = apply('MatMul', operands, value);
  return scale === 1 ? y : mul(y, scale);
};

export function memoised<T>(make: (x: Value) => T): (x: Value) => T {
  const made = new Map<Value, T>();
  return (x) => made.get(x) ?? made.set(x, make(x)).get(x)!;
}
