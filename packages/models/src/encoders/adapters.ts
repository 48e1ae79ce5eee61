import {
  adaptedLinear,
  add,
  frozen,
  greater,
  linear,
  lookUpRows,
  matmul,
  min,
  mul,
  narrow,
  oneHot,
  reshape,
  sub,
  takeRows,
  type Tensor,
  toFloat,
  type Value,
  type WeightLookup,
} from '@threadwise/autograd';
import { type EncoderModel, MARKERS } from '@threadwise/contracts';
import { embeddingMatrixIn } from './encoder-family.ts';

/** Low-rank adapters (Hu et al. 2022) are a choice of trainable weights. They have PEFT's names, and α is the rank. */

export type Adapter = NonNullable<EncoderModel['adapter']>;

/** [MARKERS, H]. A frozen embedding matrix has no rows for them. */
export const MARKER_ROWS = 'embeddings.markers';

export const partsOf = (layer: string) => [`${layer}.lora_A.weight`, `${layer}.lora_B.weight`] as const;

/** A dense layer by its name, with its adapter if it has one. */
export function denseLayer(weight: WeightLookup, layer: string, x: Value): Value {
  return denseParts(weight, layer, x, 1)[0]!;
}

/** Its output, in `count` equal parts. Cutting the weights up costs less than cutting up the output and its gradient. */
export function denseParts(weight: WeightLookup, layer: string, x: Value, count: number): Value[] {
  const [down, up] = partsOf(layer);
  const [matrix, bias] = [weight(`${layer}.weight`), biasOf(weight, layer)];
  return Array.from({ length: count }, (_, part) => {
    const cut = (all: Value) => (count === 1 ? all : rowsOfPart(all, part, count));
    return weight.has(down)
      ? adaptedLinear(x, cut(matrix), cut(bias), weight(down), cut(weight(up)))
      : linear(x, cut(matrix), cut(bias));
  });
}

/** A frozen weight's part is frozen too. */
function rowsOfPart(all: Value, part: number, count: number): Value {
  const height = (all.shape[0] as number) / count;
  if (all.source.kind !== 'constant' || !all.source.frozen) return narrow(all, 0, part * height, height);
  const { data, shape } = all.source.tensor as Tensor;
  const length = data.length / count;
  return frozen({ data: data.subarray(part * length, (part + 1) * length), shape: shape.with(0, height) });
}

/** Zeros for a layer that has none. */
export function biasOf(weight: WeightLookup, layer: string): Value {
  const height = weight(`${layer}.weight`).shape[0] as number;
  return weight.has(`${layer}.bias`)
    ? weight(`${layer}.bias`)
    : frozen({ data: new Float32Array(height), shape: [height] });
}

/** The matrix that `denseLayer` multiplies by. */
export function denseMatrix(weight: WeightLookup, layer: string): Value {
  const [down, up] = partsOf(layer);
  const matrix = weight(`${layer}.weight`);
  return weight.has(down) ? add(matrix, matmul(weight(up), weight(down))) : matrix;
}

/** The rows of the embedding matrix for a list of token ids, markers among them. */
export function embeddingsOf(weight: WeightLookup, ids: Value): Value {
  const matrix = weight(embeddingMatrixIn(weight)!);
  if (!weight.has(MARKER_ROWS)) return takeRows(matrix, ids);
  const [words, count] = [matrix.shape[0] as number, ids.shape[0]!];
  const isWord = reshape(toFloat(greater(sub(mul(ids, -1), -words), 0)), [count, 1]);
  const markers = matmul(oneHot(sub(ids, words), MARKERS.length), weight(MARKER_ROWS), { transposeA: true });
  return add(mul(lookUpRows(matrix, min(ids, words - 1)), isWord), markers);
}
