/** The differentiable operations. Each has a rule in `gradient-rules.ts`. */
import { asValue, binary, erf, filled, type Operand, reduce, slice, unary } from './arithmetic.ts';
import { product, shapeValue } from './shapes.ts';
import {
  apply,
  applyMany,
  type Dim,
  integers,
  type MatmulOptions,
  type Primitive,
  type Type,
  type Value,
} from './value.ts';

export const derived = (value: Value, primitive: Primitive): Value => ({ ...value, primitive });
const float = (shape: readonly Dim[]): Type => ({ dtype: 'float32', shape });

const elementwise = (name: 'add' | 'mul', op: string) => (a: Value, operand: Operand) => {
  const b = asValue(operand, a.dtype);
  return derived(binary(op)(a, b), { name, inputs: [a, b] });
};

type Activation = 'relu' | 'tanh' | 'exp' | 'sigmoid' | 'softplus' | 'softmax' | 'logSoftmax';
const activation = (name: Activation, op: string) => (x: Value) =>
  derived(unary(op)(x), { name, inputs: [x] });

export const add = elementwise('add', 'Add');
export const mul = elementwise('mul', 'Mul');
export const relu = activation('relu', 'Relu');
export const tanh = activation('tanh', 'Tanh');
export const exp = activation('exp', 'Exp');
export const sigmoid = activation('sigmoid', 'Sigmoid');
/** log(1 + eˣ) */
export const softplus = activation('softplus', 'Softplus');
/** Over the last axis. */
export const softmax = activation('softmax', 'Softmax');
export const logSoftmax = activation('logSoftmax', 'LogSoftmax');

/** The sum of all entries, as a scalar. */
export function sum(x: Value): Value {
  return derived(apply('ReduceSum', [x], float([]), { keepdims: 0 }), { name: 'sum', inputs: [x] });
}

/** Sums over the last axis, which keeps a size of 1. */
export function rowSums(x: Value): Value {
  return derived(reduce('Sum', x), { name: 'sum', inputs: [x] });
}

export function reshape(x: Value, shape: readonly Dim[]): Value {
  const y = apply('Reshape', [x, shapeValue(shape)], { dtype: x.dtype, shape });
  return derived(y, { name: 'reshape', inputs: [x] });
}

/** x · weightᵀ + bias, with x [rows, in] and weight [out, in] as in PyTorch. */
export function linear(x: Value, weight: Value, bias: Value): Value {
  const y = apply('Gemm', [x, weight, bias], float([x.shape[0]!, weight.shape[0]!]), { transB: 1 });
  return derived(y, { name: 'linear', inputs: [x, weight, bias] });
}

/**
 * `linear` with a frozen weight and bias, plus (x · downᵀ) · upᵀ: LoRA, with down [rank, in] and up [out, rank].
 * The bias goes in as one more column of the small product, which spares a pass over the result.
 */
export function adaptedLinear(x: Value, weight: Value, bias: Value, down: Value, up: Value): Value {
  const low = matmul(x, down, { transposeB: true });
  const beside = (left: Value, column: Value) =>
    apply('Concat', [left, column], float([left.shape[0]!, (left.shape[1] as number) + 1]), { axis: 1 });
  const base = matmul(x, weight, { transposeB: true });
  const operands = [beside(low, filled([x.shape[0]!, 1], 1)), beside(up, reshape(bias, [bias.shape[0]!, 1]))];
  return derived(apply('Gemm', [...operands, base], base, { transB: 1 }), {
    name: 'adaptedLinear',
    inputs: [x, down, up],
    weight,
    low,
  });
}

/** The result's axis i is `order[i]` of x. */
export function transpose(x: Value, order: number[]): Value {
  const y = apply('Transpose', [x], float(order.map((axis) => x.shape[axis]!)), { perm: order });
  return derived(y, { name: 'transpose', inputs: [x], order });
}

/** Exchanges the first two of three axes. */
export const swapAxes = (x: Value): Value => transpose(x, [1, 0, 2]);

/** The `length` entries from `start` along one axis. */
export function narrow(x: Value, axis: number, start: Dim, length: Dim): Value {
  return derived(slice(x, axis, start, length), { name: 'narrow', inputs: [x], axis, start });
}

/** Exchanges the two halves of the last axis. */
export function swapHalves(x: Value): Value {
  const halves = reshape(x, [product(...x.shape.slice(0, -1)), 2, (x.shape.at(-1) as number) / 2]);
  const y = reshape(apply('Gather', [halves, integers([1, 0])], halves, { axis: 1 }), x.shape);
  return derived(y, { name: 'swapHalves', inputs: [x] });
}

/** A product over the last two axes. Any axes before them must be the same on both sides. */
export function matmul(a: Value, b: Value, options: MatmulOptions = {}): Value {
  return derived(batchedProduct(a, b, options), { name: 'matmul', inputs: [a, b], options });
}

/** As `matmul`, with no gradient. An operand whose rows come first, [rows, ...batch, columns], is read in place. */
export function batchedProduct(
  a: Value,
  b: Value,
  options: MatmulOptions & { rowsFirstA?: boolean; rowsFirstB?: boolean },
): Value {
  const {
    transposeA = false,
    transposeB = false,
    rowsFirstA = false,
    rowsFirstB = false,
    scale = 1,
  } = options;
  const shapeOf = ({ shape }: Value, rowsFirst: boolean) =>
    rowsFirst ? [...shape.slice(1, -1), shape[0]!, shape.at(-1)!] : shape;
  const [left, right] = [shapeOf(a, rowsFirstA), shapeOf(b, rowsFirstB)];
  const shape = [...left.slice(0, -2), left.at(transposeA ? -1 : -2)!, right.at(transposeB ? -2 : -1)!];
  const attributes = { transA: Number(transposeA), transB: Number(transposeB), alpha: { float: scale } };
  if (shape.length === 2) return apply('Gemm', [a, b], float(shape), attributes);
  return apply('com.microsoft:FusedMatMul', [a, b], float(shape), {
    ...attributes,
    transBatchA: Number(rowsFirstA),
    transBatchB: Number(rowsFirstB),
  });
}

function gather(x: Value, rows: Value): Value {
  return apply('Gather', [x, rows], { dtype: x.dtype, shape: [...rows.shape, ...x.shape.slice(1)] });
}

/** `x[rows]`, for a list of distinct rows. */
export function takeRows(x: Value, rows: Value): Value {
  return derived(gather(x, rows), { name: 'takeRows', inputs: [x], rows });
}

/** `x[rows]`, where rows may repeat. Its gradient costs rows × height × width, so keep the table short. */
export function lookUpRows(x: Value, rows: Value): Value {
  return derived(gather(x, rows), { name: 'lookUpRows', inputs: [x], rows });
}

/** A matrix of `height` rows that holds `x` at the distinct `rows`, and zeros elsewhere. */
export function placeRows(x: Value, rows: Value, height: Dim): Value {
  const zeros = filled([height, ...x.shape.slice(1)], 0);
  const y = apply('ScatterND', [zeros, reshape(rows, [rows.shape[0]!, 1]), x], zeros);
  return derived(y, { name: 'placeRows', inputs: [x], rows });
}

/** Normalises each row of a matrix. */
export function layerNorm(x: Value, gain: Value, bias: Value, epsilon: number): Value {
  const column = float([x.shape[0]!, 1]);
  const [y, mean, inverseDeviation] = applyMany('LayerNormalization', [x, gain, bias], [x, column, column], {
    epsilon: { float: epsilon },
  }) as [Value, Value, Value];
  return derived(y, { name: 'layerNorm', inputs: [x, gain, bias], mean, inverseDeviation });
}

/** x · Φ(x), with the exact normal distribution function. */
export function gelu(x: Value): Value {
  const scaled = mul(x, Math.SQRT1_2);
  // (1 + erf) / 2 in one pass. It lies between 0 and 1, so this operator never clips it.
  const cdf = apply('HardSigmoid', [erf(scaled)], x, { alpha: { float: 0.5 }, beta: { float: 0.5 } });
  return derived(mul(x, cdf), { name: 'gelu', inputs: [x], scaled, cdf });
}
