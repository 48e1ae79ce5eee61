/** Operators with no gradient of their own: the stuff of gradient rules, the optimiser and index sums. */
import { broadcast, shapeValue } from './shapes.ts';
import { apply, DATA_TYPES, type DataType, type Dim, integers, scalar, type Value } from './value.ts';

export type Operand = Value | number;

/** A number takes the type of the value that it meets. */
export function asValue(operand: Operand, dtype: DataType): Value {
  if (typeof operand !== 'number') return operand;
  return dtype === 'int64' ? integers([operand], []) : scalar(operand);
}

export const unary = (op: string) => (x: Value) => apply(op, [x], x);

export const binary = (op: string, dtype?: DataType) => (a: Value, operand: Operand) => {
  const b = asValue(operand, a.dtype);
  return apply(op, [a, b], { dtype: dtype ?? a.dtype, shape: broadcast(a.shape, b.shape) });
};

export const sub = binary('Sub');
export const div = binary('Div');
export const mod = binary('Mod');
export const min = binary('Min');
export const max = binary('Max');
export const equal = binary('Equal', 'bool');
export const greater = binary('Greater', 'bool');
export const erf = unary('Erf');
export const sqrt = unary('Sqrt');

export const cast = (x: Value, dtype: DataType) =>
  apply('Cast', [x], { dtype, shape: x.shape }, { to: DATA_TYPES[dtype] });
export const toFloat = (x: Value) => cast(x, 'float32');

/** `yes` where the condition holds and `no` elsewhere, whatever the other holds there. */
export const where = (condition: Value, yes: Value, no: Operand) =>
  apply('Where', [condition, yes, asValue(no, yes.dtype)], yes);

/** A matrix product that only adds rows or columns up, and so is never done at a lower precision. */
export const summingProduct = (a: Value, b: Value) =>
  apply('MatMul', [a, b], { dtype: 'float32', shape: [a.shape[0]!, b.shape[1]!] });

export function filled(shape: readonly Dim[], value: number): Value {
  const attributes = { value: { data: Float32Array.of(value), shape: [1] } };
  return apply('ConstantOfShape', [shapeValue(shape)], { dtype: 'float32', shape }, attributes);
}

/** 0, 1, ... `length` - 1. */
export function range(length: Dim): Value {
  const limit = apply('Squeeze', [shapeValue([length])], { dtype: 'int64', shape: [] });
  return apply('Range', [integers([0], []), limit, integers([1], [])], { dtype: 'int64', shape: [length] });
}

/** [count, entries]: 1 where an entry of the list equals the row's number, and 0 elsewhere. */
export function oneHot(list: Value, count: Dim): Value {
  const column = apply('Unsqueeze', [range(count), integers([1])], { dtype: 'int64', shape: [count, 1] });
  return toFloat(equal(column, list));
}

export function concat(parts: readonly Value[], length: Dim): Value {
  const { dtype, shape } = parts[0]!;
  return apply('Concat', parts, { dtype, shape: [length, ...shape.slice(1)] }, { axis: 0 });
}

/** The `length` entries from `start` along one axis. */
export function slice(x: Value, axis: number, start: Dim, length: Dim): Value {
  const from = shapeValue([start]);
  const isFixed = typeof start === 'number' && typeof length === 'number';
  const to = isFixed ? integers([start + length]) : binary('Add')(from, shapeValue([length]));
  return apply('Slice', [x, from, to, integers([axis])], {
    dtype: x.dtype,
    shape: x.shape.with(axis, length),
  });
}

/** Reduces the given axes (the last, by default) to size 1. */
export function reduce(
  op: 'Sum' | 'SumSquare' | 'Max' | 'Min',
  x: Value,
  axes = [x.shape.length - 1],
): Value {
  const shape = x.shape.map((dim, axis) => (axes.includes(axis) ? 1 : dim));
  return apply(`Reduce${op}`, [x, integers(axes)], { dtype: x.dtype, shape });
}
