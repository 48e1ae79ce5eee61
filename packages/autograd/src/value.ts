/**
 * A graph is the values that its outputs depend on: there is no builder to pass around. Values are immutable,
 * and `onnx-model.ts` writes down only those that an output needs.
 */
import type { Primitive } from './primitives.ts';

/** With ONNX's number for each. */
export const DATA_TYPES = { float32: 1, uint8: 2, int8: 3, int64: 7, bool: 9, float16: 10 } as const;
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

export type AnyTensor = Tensor<Float32Array | BigInt64Array>;

export interface Value extends Type {
  source:
    | { kind: 'input' }
    | { kind: 'constant'; tensor: AnyTensor }
    | { kind: 'result'; node: Node; index: number };
  /** The loops whose iteration this value depends on. It is computed outside all others. */
  loops: readonly symbol[];
  /** How to differentiate it, if it can be. */
  primitive?: Primitive;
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
  const list = input(dtype, []);
  list.shape = [apply('Shape', [list], { dtype: 'int64', shape: [1] })];
  return list;
}

export function constant(tensor: AnyTensor): Value {
  const dtype = tensor.data instanceof Float32Array ? 'float32' : 'int64';
  return { dtype, shape: tensor.shape, source: { kind: 'constant', tensor }, loops: [] };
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
