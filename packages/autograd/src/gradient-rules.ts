import { div, filled, greater, oneHot, reduce, sub, summingProduct, toFloat } from './arithmetic.ts';
import { attentionGradients } from './attention.ts';
import {
  add,
  exp,
  matmul,
  mul,
  placeRows,
  reshape,
  sigmoid,
  swapHalves,
  takeRows,
  transpose,
} from './ops.ts';
import { difference, shapeValue } from './shapes.ts';
import { apply, type Primitives, type Value } from './value.ts';

/** From `dy`, the gradient of the result `y`, to the gradient of each input. Unused ones are never computed. */
type Rule<Name extends keyof Primitives> = (dy: Value, primitive: Primitives[Name], y: Value) => Value[];

export const RULES: { [Name in keyof Primitives]: Rule<Name> } = {
  add: (dy, { inputs }) => inputs.map((x) => unbroadcast(dy, x)),
  mul: (dy, { inputs: [a, b] }) => [unbroadcast(mul(dy, b), a), unbroadcast(mul(dy, a), b)],
  sum: (dy, { inputs: [x] }) => [mul(filled(x.shape, 1), dy)],
  reshape: (dy, { inputs: [x] }) => [reshape(dy, x.shape)],
  transpose: (dy, { order }) => [
    transpose(
      dy,
      order.map((_, axis) => order.indexOf(axis)),
    ),
  ],
  narrow: (dy, { inputs: [x], axis, start }) => {
    const after = difference(difference(x.shape[axis]!, start), dy.shape[axis]!);
    const pads = [start, after].flatMap((width) => x.shape.map((_, i) => (i === axis ? width : 0)));
    return [apply('Pad', [dy, shapeValue(pads)], x)];
  },
  swapHalves: (dy) => [swapHalves(dy)],

  linear: (dy, { inputs: [x, weight] }) => [
    matmul(dy, weight),
    matmul(dy, x, { transposeA: true }),
    columnSums(dy),
  ],
  adaptedLinear: (dy, { inputs: [x, down, up], weight, low }) => {
    const dLow = matmul(dy, up);
    return [
      apply('Gemm', [dLow, down, matmul(dy, weight)], x),
      matmul(dLow, x, { transposeA: true }),
      matmul(dy, low, { transposeA: true }),
    ];
  },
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
  lookUpRows: (dy, { inputs: [x], rows }) => [summingProduct(oneHot(rows, x.shape[0]!), dy)],

  // With n the normalised x and g = dy · gain:  dx = (g − mean(g) − n · mean(g · n)) / deviation
  layerNorm: (dy, { inputs: [x, gain], mean, inverseDeviation }) => {
    const n = mul(sub(x, mean), inverseDeviation);
    const dyN = mul(dy, n);
    const meanWithGain = (rows: Value) =>
      summingProduct(rows, reshape(div(gain, gain.shape[0] as number), [gain.shape[0]!, 1]));
    const centred = sub(sub(mul(dy, gain), meanWithGain(dy)), mul(n, meanWithGain(dyN)));
    return [mul(centred, inverseDeviation), columnSums(dyN), columnSums(dy)];
  },
  attention: (dy, trace, y) => {
    const { ofOperands, ofScores } = attentionGradients(dy, trace, y);
    return [...ofOperands, ...trace.inputs.slice(3).map((bias) => unbroadcast(ofScores, bias))];
  },

  // With u = x / √2:  Φ(x) + x · φ(x) = Φ(x) + u / exp(u²) / √π
  gelu: (dy, { inputs: [x], scaled: u, cdf }, y) => {
    const slope = add(cdf, mul(div(u, exp(mul(u, u))), 1 / Math.sqrt(Math.PI)));
    return [mul(dy, { ...slope, slopeOf: { x, y } })];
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
  return reshape(summingProduct(filled([1, matrix.shape[0]!], 1), matrix), [matrix.shape[1]!]);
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
