import { filled, greater, oneHot, reduce, sub, toFloat } from './arithmetic.ts';
import { add, exp, matmul, mul, placeRows, reshape, sigmoid, takeRows } from './ops.ts';
import type { Primitives } from './primitives.ts';
import type { Value } from './value.ts';

/** From `dy`, the gradient of the result `y`, to the gradient of each input. Unused ones are never computed. */
type Rule<Name extends keyof Primitives> = (dy: Value, primitive: Primitives[Name], y: Value) => Value[];

export const RULES: { [Name in keyof Primitives]: Rule<Name> } = {
  add: (dy, { inputs }) => inputs.map((x) => unbroadcast(dy, x)),
  mul: (dy, { inputs: [a, b] }) => [unbroadcast(mul(dy, b), a), unbroadcast(mul(dy, a), b)],
  sum: (dy, { inputs: [x] }) => [mul(filled(x.shape, 1), dy)],
  reshape: (dy, { inputs: [x] }) => [reshape(dy, x.shape)],

  linear: (dy, { inputs: [x, weight] }) => [
    matmul(dy, weight),
    matmul(dy, x, { transposeA: true }),
    columnSums(dy),
  ],
  matmul: (dy, { inputs: [a, b], options: { transposeA = false, transposeB = false, scale = 1 } }) => [
    transposeA
      ? matmul(b, dy, { transposeA: transposeB, transposeB: true, scale })
      : matmul(dy, b, { transposeB: !transposeB, scale }),
    transposeB
      ? matmul(dy, a, { transposeA: true, transposeB: transposeA, scale })
      : matmul(a, dy, { transposeA: !transposeA, scale }),
  ],

  takeRows: (dy, { inputs: [x], rows }) => [placeRows(dy, rows, x.shape[0]!)],
  placeRows: (dy, { rows }) => [takeRows(dy, rows)],
  // A scatter that adds repeated rows races between threads, so they are summed by a one-hot product.
  lookUpRows: (dy, { inputs: [x], rows }) => [matmul(oneHot(rows, x.shape[0]!), dy)],

  // With n the normalised x and g = dy · gain:  dx = (g − mean(g) − n · mean(g · n)) / deviation
  layerNorm: (dy, { inputs: [x, gain], mean, inverseDeviation }) => {
    const n = mul(sub(x, mean), inverseDeviation);
    const g = mul(dy, gain);
    const centred = sub(sub(g, reduce('Mean', g)), mul(n, reduce('Mean', mul(g, n))));
    return [mul(centred, inverseDeviation), columnSums(mul(dy, n)), columnSums(dy)];
  },

  gelu: (dy, { inputs: [x], cdf }) => {
    const density = mul(exp(mul(mul(x, x), -0.5)), 1 / Math.sqrt(2 * Math.PI));
    return [mul(dy, add(cdf, mul(x, density)))];
  },
  relu: (dy, _, y) => [mul(dy, toFloat(greater(y, 0)))],
  tanh: (dy, _, y) => [sub(dy, mul(dy, mul(y, y)))],
  exp: (dy, _, y) => [mul(dy, y)],
  sigmoid: (dy, _, y) => [mul(dy, sub(y, mul(y, y)))],
  softplus: (dy, { inputs: [x] }) => [mul(dy, sigmoid(x))],
  softmax: (dy, _, y) => [mul(y, sub(dy, reduce('Sum', mul(dy, y))))],
  logSoftmax: (dy, _, y) => [sub(dy, mul(exp(y), reduce('Sum', dy)))],
};

/** As a product with ones: the runtime's own reduction across rows is slow on short matrices. */
function columnSums(matrix: Value): Value {
  return reshape(matmul(filled([1, matrix.shape[0]!], 1), matrix), [matrix.shape[1]!]);
}

/** Sums a gradient over the axes along which `x` was stretched. */
function unbroadcast(gradient: Value, x: Value): Value {
  const extra = gradient.shape.length - x.shape.length;
  const axes = gradient.shape.flatMap((dim, axis) =>
    dim !== 1 && (x.shape[axis - extra] ?? 1) === 1 ? axis : [],
  );
  if (axes.length === 0) return extra === 0 ? gradient : reshape(gradient, x.shape);
  const acrossRows = gradient.shape.length === 2 && axes.length === 1 && axes[0] === 0;
  return reshape(acrossRows ? columnSums(gradient) : reduce('Sum', gradient, axes), x.shape);
}
