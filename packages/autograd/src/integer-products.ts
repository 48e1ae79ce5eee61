import { cast, div, filled, max, reduce, sub, toFloat } from './arithmetic.ts';
import { add, mul, reshape } from './ops.ts';
import { fusedGelu, memoised, type Rewrite } from './rewrites.ts';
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

  /** x · weight, or x · weightᵀ. */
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
    const { primitive } = value;
    if (primitive?.name === 'linear' || primitive?.name === 'matmul') {
      const [x, { source }, bias] = primitive.inputs;
      if (source.kind !== 'constant' || !source.frozen) return undefined;
      const y = multiply(
        x,
        source.tensor as Tensor,
        primitive.name === 'linear' || primitive.options.transposeB === true,
      );
      return bias ? add(y, bias) : y;
    }
    if (standard) return undefined;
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

/** Each row is about `scale · (integer − ACTIVATION_ZERO)`. `scales` is [rows, 1]. */
function quantiseTokens(x: Value): { rows: Value; scales: Value } {
  const below = x.primitive?.name === 'gelu' ? GELU_DEPTH : max(mul(reduce('Min', x), -1), 1e-20);
  const scales = div(max(reduce('Max', x), below), LARGEST_ACTIVATION);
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
