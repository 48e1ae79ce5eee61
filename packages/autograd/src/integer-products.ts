import { memoised } from '@threadwise/lists';
import { cast, div, filled, max, reduce, sub, toFloat, unary } from './arithmetic.ts';
import { add, matmul, mul, reshape } from './ops.ts';
import { fusedGelu, type Rewrite } from './rewrites.ts';
import { apply, constant, integers, scalar, type Tensor, type Value } from './value.ts';

/**
 * Products with a frozen weight in 8-bit integers, forwards and backwards. Each token and each output unit has a
 * scale of its own, so an item's result does not depend on the items beside it.
 */

/** Seven bits: without VNNI, x86 adds pairs of 8-bit products in 16 bits, where eight would overflow. */
const LARGEST_WEIGHT = 63;
const LARGEST_ACTIVATION = 127;
const ACTIVATION_ZERO = 128;

/** GELU is never below minus this. */
const GELU_DEPTH = 0.17;

/** A difference over this step is within 0.004 of GELU's derivative, as near as 8 bits are. */
const SLOPE_STEP = 1 / 128;

/** With `standard`, in operators that every ONNX runtime has. */
export function integerProducts({ standard = false } = {}): Rewrite {
  const tokens = memoised(quantiseTokens);

  function multiply(x: Value, weight: Tensor, transposed: boolean): Value {
    const { rows, scales } = tokens(x);
    const b = quantiseColumns(weight, transposed);
    const [columns, units] = [constant(b.columns), constant(b.scales)];
    const type = { dtype: 'float32', shape: [x.shape[0]!, units.shape[0]!] } as const;
    const zero = cast(integers([ACTIVATION_ZERO], []), 'uint8');
    const y = standard
      ? mul(toFloat(apply('MatMulInteger', [rows, columns, zero], { ...type, dtype: 'int32' })), units)
      : apply('com.microsoft:MatMulIntegerToFloat', [rows, columns, scalar(1), units, zero], type);
    return mul(y, scales);
  }

  return (value) => {
    const product = frozenProduct(value, multiply);
    if (product || standard) return product;
    if (!value.slopeOf) return fusedGelu(value);
    // Three passes in place of five, and the forward pass then need not keep Φ(x).
    const { x, y } = value.slopeOf;
    const step = constant({
      data: new Float32Array(x.shape[1] as number).fill(SLOPE_STEP),
      shape: [x.shape[1] as number],
    });
    return mul(sub(apply('com.microsoft:BiasGelu', [x, step], x), y), 1 / SLOPE_STEP);
  };
}

/**
 * For a device without 8-bit products: the forward pass rounds weights and tokens as `integerProducts` does, and
 * multiplies in fp32. So a model that trains there is the one that a CPU runs. The backward pass needs no rounding.
 */
export function roundedProducts(): Rewrite {
  const weights = memoised((weight: Tensor) => {
    const { columns, scales } = quantiseColumns(weight, true);
    const data = new Float32Array(columns.data);
    for (let at = 0; at < data.length; at++) data[at]! *= scales.data[at % scales.data.length]!;
    return constant({ data, shape: columns.shape });
  });
  const tokens = memoised((x: Value) => {
    const scales = tokenScales(x);
    return mul(unary('Floor')(add(div(x, scales), 0.5)), scales);
  });
  return (value) =>
    frozenProduct(value, (x, weight, transposed) =>
      matmul(transposed ? tokens(x) : x, weights(weight), { transposeB: !transposed }),
    );
}

/** If `value` is a product with a frozen weight: the same by `multiply`, which gives x · weight or x · weightᵀ. */
function frozenProduct(
  { primitive }: Value,
  multiply: (x: Value, weight: Tensor, transposed: boolean) => Value,
): Value | undefined {
  if (primitive?.name !== 'linear' && primitive?.name !== 'matmul') return undefined;
  const [x, { source }, bias] = primitive.inputs;
  if (source.kind !== 'constant' || !source.frozen) return undefined;
  const y = multiply(
    x,
    source.tensor as Tensor,
    primitive.name === 'linear' || primitive.options.transposeB === true,
  );
  return bias ? add(y, bias) : y;
}

function tokenScales(x: Value): Value {
  const below = x.primitive?.name === 'gelu' ? GELU_DEPTH : max(mul(reduce('Min', x), -1), 1e-20);
  return div(max(reduce('Max', x), below), LARGEST_ACTIVATION);
}

/** Each row is about `scale · (integer − ACTIVATION_ZERO)`. `scales` is [rows, 1]. */
function quantiseTokens(x: Value): { rows: Value; scales: Value } {
  const scales = tokenScales(x);
  const list = reshape(scales, [x.shape[0]!]);
  const zeros = cast(filled([x.shape[0]!], ACTIVATION_ZERO), 'uint8');
  return {
    rows: apply('QuantizeLinear', [x, list, zeros], { dtype: 'uint8', shape: x.shape }, { axis: 0 }),
    scales,
  };
}

/** The matrix, or its transpose, as integers with a scale for each column. */
function quantiseColumns(
  { data, shape }: Tensor,
  transposed: boolean,
): { columns: Tensor<Int8Array>; scales: Tensor } {
  const [height, width] = shape as [number, number];
  const scales = new Float32Array(transposed ? height : width).fill(1e-20);
  for (let i = 0, at = 0; i < height; i++) {
    for (let j = 0; j < width; j++, at++) {
      const column = transposed ? i : j;
      scales[column] = Math.max(scales[column]!, Math.abs(data[at]!) / LARGEST_WEIGHT);
    }
  }
  const columns = new Int8Array(data.length);
  for (let i = 0, at = 0; i < height; i++) {
    for (let j = 0; j < width; j++, at++)
      columns[transposed ? j * height + i : at] = Math.floor(data[at]! / scales[transposed ? i : j]! + 0.5);
  }
  return {
    columns: { data: columns, shape: transposed ? [width, height] : shape },
    scales: { data: scales, shape: [scales.length] },
  };
}
