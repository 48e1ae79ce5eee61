import { cast, min, range, reduce, sub, toFloat, unary } from './arithmetic.ts';
import { add, exp, lookUpRows, mul, placeRows, reshape } from './ops.ts';
import { apply, constant, type Node, type Tensor, type Value } from './value.ts';

/** Other forms of a graph's operations. They replace values as the ONNX file is written, after any gradient is taken. */

/** What to compute in place of a value, if anything. */
export type Rewrite = (value: Value) => Value | undefined;

/** Training keeps Φ(x) for the gradient. Without one, the runtime's own operator makes a single pass. */
export const fusedGelu: Rewrite = ({ primitive }) =>
  primitive?.name === 'gelu' ? unary('com.microsoft:Gelu')(primitive.inputs[0]) : undefined;

/** Spells out the batched product that only ONNX Runtime has, for a file that other runtimes may read. */
export const standardOperators: Rewrite = (value) => {
  const node = nodeOf(value, 'com.microsoft:FusedMatMul');
  if (!node) return undefined;
  const { inputs, attributes } = node;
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

/** WebGPU's provider would fill the tensor on the host, and upload it. */
export const expandedConstants: Rewrite = (value) => {
  const node = nodeOf(value, 'ConstantOfShape');
  return (
    node &&
    apply('Expand', [constant({ ...(node.attributes.value as Tensor), shape: [] }), ...node.inputs], value)
  );
};

export const spelledOutLogSoftmax: Rewrite = ({ primitive }) => {
  if (primitive?.name !== 'logSoftmax') return undefined;
  const shifted = sub(primitive.inputs[0], reduce('Max', primitive.inputs[0]));
  return sub(shifted, unary('Log')(reduce('Sum', exp(shifted))));
};

/** A GPU's scatter copies each row in a single thread. This scatters only the rows' numbers, and gathers by them. */
export const gatheredRows: Rewrite = ({ primitive, shape: [height, ...row] }) => {
  if (primitive?.name !== 'placeRows' || row.every((size) => size === 1)) return undefined;
  const { inputs, rows } = primitive;
  const numbers = reshape(toFloat(add(range(rows.shape[0]!), 1)), [rows.shape[0]!, 1]);
  // [height, 1] each row's place in the input, from 1; and 0 where it has none.
  const sources = placeRows(numbers, rows, height!);
  const kept = min(sources, 1);
  const gathered = lookUpRows(inputs[0], cast(reshape(sub(sources, kept), [height!]), 'int64'));
  return mul(gathered, reshape(kept, [height!, ...row.map(() => 1)]));
};

/** The node that gives `value`, if it has one of these operators. */
export function nodeOf({ source }: Value, ...ops: string[]): Node | undefined {
  return source.kind === 'result' && ops.includes(source.node.op) ? source.node : undefined;
}
