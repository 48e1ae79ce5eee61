import { apply, type Dim, integers, type Value } from './value.ts';

export const showShape = (shape: readonly Dim[]): string =>
  `[${shape.map((dim) => (typeof dim === 'number' ? dim : '?')).join(', ')}]`;

/** The shape as an int64 list, for the operators that take one. */
export function shapeValue(shape: readonly Dim[]): Value {
  if (shape.every((dim) => typeof dim === 'number')) return integers(shape);
  const parts = shape.map((dim) => (typeof dim === 'number' ? integers([dim]) : dim));
  return parts.length === 1
    ? parts[0]!
    : apply('Concat', parts, { dtype: 'int64', shape: [shape.length] }, { axis: 0 });
}

const ofSizes =
  (op: string, fixed: (a: number, b: number) => number) =>
  (a: Dim, b: Dim): Dim =>
    typeof a === 'number' && typeof b === 'number'
      ? fixed(a, b)
      : apply(op, [shapeValue([a]), shapeValue([b])], { dtype: 'int64', shape: [1] });

export const product = (...dims: Dim[]): Dim => dims.reduce(ofSizes('Mul', (a, b) => a * b));
export const difference = ofSizes('Sub', (a, b) => a - b);

/** NumPy's rule. Only a fixed 1 stretches; sizes known at run time are taken to agree. */
export function broadcast(a: readonly Dim[], b: readonly Dim[]): Dim[] {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const left = a[axis - rank + a.length] ?? 1;
    const right = b[axis - rank + b.length] ?? 1;
    if (left === 1) return right;
    if (right !== 1 && typeof left === 'number' && typeof right === 'number' && left !== right) {
      throw new Error(`The shapes ${showShape(a)} and ${showShape(b)} do not broadcast.`);
    }
    return left;
  });
}
