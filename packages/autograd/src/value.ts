/**
 * A graph is the values that its outputs depend on: there is no builder to pass around. Values are immutable,
 * and `onnx-model.ts` writes down only those that an output needs.
 */

/** With ONNX's number for each. */
export const DATA_TYPES = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  bool: 9,
  float16: 10,
  bfloat16: 16,
} as const;
export type DataType = keyof typeof DATA_TYPES;

/** A size that is fixed, or known at run time as an int64 value of shape [1]. */
export type Dim = number | Value;

export interface Type {
  dtype: DataType;
  shape: readonly Dim[];
}

/** An array in this process's memory, in row-major order. */
export interface Tensor<Data = Float32Array> {
  data: Data;
  shape: readonly number[];
}

export type AnyTensor = Tensor<Float32Array | BigInt64Array | Int8Array>;

export function dataTypeOf({ data }: AnyTensor): 'float32' | 'int64' | 'int8' {
  return data instanceof Float32Array ? 'float32' : data instanceof Int8Array ? 'int8' : 'int64';
}

export interface Value extends Type {
  source:
    | { kind: 'input' }
    | { kind: 'constant'; tensor: AnyTensor; frozen?: true }
    | { kind: 'result'; node: Node; index: number };
  /** The loops whose iteration this value depends on. It is computed outside all others. */
  loops: readonly symbol[];
  /** How to differentiate it, if it can be. */
  primitive?: Primitive;
  /** Of GELU's derivative: the point, and GELU there. A rewrite may compute it another way. */
  slopeOf?: { x: Value; y: Value };
}

/** Numbers are ONNX's integer attributes. */
export type Attributes = Record<string, number | number[] | { float: number } | AnyTensor>;

export interface Node {
  /** An ONNX operator, or "domain:operator". */
  op: string;
  inputs: readonly Value[];
  attributes: Attributes;
  outputCount: number;
  loops: readonly symbol[];
  body?: { loop: symbol; inputs: readonly Value[]; outputs: readonly Value[] };
}

export function input(dtype: DataType, shape: readonly Dim[]): Value {
  return { dtype, shape, source: { kind: 'input' }, loops: [] };
}

/** A one-dimensional input of any length. */
export function listInput(dtype: DataType): Value {
  return measured(input(dtype, []));
}

/** Gives a new list its length. The runtime knows shapes on the host, so a size from here makes no GPU wait. */
export function measured(list: Value): Value {
  list.shape = [apply('Shape', [list], { dtype: 'int64', shape: [1] })];
  return list;
}

export function constant(tensor: AnyTensor): Value {
  return { dtype: dataTypeOf(tensor), shape: tensor.shape, source: { kind: 'constant', tensor }, loops: [] };
}

/** A weight that does not train. The runtime packs it once, and in int8 its products are 8-bit. */
export function frozen(tensor: Tensor): Value {
  return { ...constant(tensor), source: { kind: 'constant', tensor, frozen: true } };
}

export const scalar = (value: number): Value => constant({ data: Float32Array.of(value), shape: [] });

export function integers(values: readonly number[], shape = [values.length]): Value {
  return constant({ data: BigInt64Array.from(values, BigInt), shape });
}

export const loopsOf = (values: readonly Value[]): symbol[] => [
  ...new Set(values.flatMap(({ loops }) => loops)),
];

export function resultsOf(node: Node, types: readonly Type[]): Value[] {
  return types.map(({ dtype, shape }, index) => ({
    dtype,
    shape,
    source: { kind: 'result', node, index },
    loops: node.loops,
  }));
}

export function applyMany(
  op: string,
  inputs: readonly Value[],
  types: readonly Type[],
  attributes: Attributes,
) {
  return resultsOf({ op, inputs, attributes, outputCount: types.length, loops: loopsOf(inputs) }, types);
}

/** One ONNX operator, whose result has the given type. It has no gradient; `ops.ts` has those that do. */
export function apply(op: string, inputs: readonly Value[], type: Type, attributes: Attributes = {}): Value {
  return applyMany(op, inputs, [type], attributes)[0]!;
}

export interface MatmulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  scale?: number;
}

/** Each differentiable operation: its float inputs, and what else its gradient rule needs. */
export interface Primitives {
  add: { inputs: [Value, Value] };
  mul: { inputs: [Value, Value] };
  sum: { inputs: [Value] };
  reshape: { inputs: [Value] };
  transpose: { inputs: [Value]; order: number[] };
  narrow: { inputs: [Value]; axis: number; start: Dim };
  swapHalves: { inputs: [Value] };
  linear: { inputs: [x: Value, weight: Value, bias: Value] };
  /** `low` is x · downᵀ. */
  adaptedLinear: { inputs: [x: Value, down: Value, up: Value]; weight: Value; low: Value };
  matmul: { inputs: [Value, Value]; options: MatmulOptions };
  takeRows: { inputs: [Value]; rows: Value };
  placeRows: { inputs: [Value]; rows: Value };
  lookUpRows: { inputs: [Value]; rows: Value };
  layerNorm: { inputs: [x: Value, gain: Value, bias: Value]; mean: Value; inverseDeviation: Value };
  attention: { inputs: [q: Value, k: Value, v: Value, ...bias: Value[]] } & AttentionTrace;
  gelu: { inputs: [Value]; scaled: Value; cdf: Value };
  relu: { inputs: [Value] };
  tanh: { inputs: [Value] };
  exp: { inputs: [Value] };
  sigmoid: { inputs: [Value] };
  softplus: { inputs: [Value] };
  softmax: { inputs: [Value] };
  logSoftmax: { inputs: [Value] };
}

export type Primitive<Name extends keyof Primitives = keyof Primitives> = {
  [N in Name]: { name: N } & Primitives[N];
}[Name];

/** Where each token lies once the sequences are padded. */
export interface Grid {
  /** L, B, A */
  sizes: [Dim, Dim, number];
  /** [L · B] the token in each cell. Padding repeats some token, which is cheaper than writing zeros. */
  tokens: Value;
  /** [T] each token's cell. */
  cells: Value;
  /** [T · A] the row of [B · A · L, D] that holds each token's part for each head. */
  pieces: Value;
  /** [B, 1, 1 or L, L] added to the scores: 0 at the tokens that may be seen, and far below 0 elsewhere. */
  padding: Value;
}

/** What the gradient needs from the forward pass. */
export interface AttentionTrace {
  grid: Grid;
  scale: number;
  /** [L, B, A, D] */
  padded: [q: Value, k: Value, v: Value];
  /** [B, A, L, L], before and after dropout. */
  weights: Value;
  kept: Value;
}
