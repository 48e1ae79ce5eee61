import {
  adaptedLinear,
  add,
  greater,
  linear,
  lookUpRows,
  matmul,
  min,
  mul,
  oneHot,
  reshape,
  sub,
  takeRows,
  toFloat,
  type Value,
  type WeightLookup,
} from '@threadwise/autograd';
import { type EncoderModel, MARKERS } from '@threadwise/contracts';
import { EMBEDDING_MATRIX } from './encoder-family.ts';

/** Low-rank adapters (Hu et al. 2022) are a choice of trainable weights. They have PEFT's names, and α is the rank. */

export type Adapter = NonNullable<EncoderModel['adapter']>;

/** [MARKERS, H]. A frozen embedding matrix has no rows for them. */
export const MARKER_ROWS = 'embeddings.markers';

export const partsOf = (layer: string) => [`${layer}.lora_A.weight`, `${layer}.lora_B.weight`] as const;

/** A dense layer by its name, with its adapter if it has one. */
export function denseLayer(weight: WeightLookup, layer: string, x: Value): Value {
  const [down, up] = partsOf(layer);
  const [matrix, bias] = [weight(`${layer}.weight`), weight(`${layer}.bias`)];
  return weight.has(down)
    ? adaptedLinear(x, matrix, bias, weight(down), weight(up))
    : linear(x, matrix, bias);
}

/** The matrix that `denseLayer` multiplies by. */
export function denseMatrix(weight: WeightLookup, layer: string): Value {
  const [down, up] = partsOf(layer);
  const matrix = weight(`${layer}.weight`);
  return weight.has(down) ? add(matrix, matmul(weight(up), weight(down))) : matrix;
}

/** The rows of the embedding matrix for a list of token ids, markers among them. */
export function embeddingsOf(weight: WeightLookup, ids: Value): Value {
  const matrix = weight(EMBEDDING_MATRIX);
  if (!weight.has(MARKER_ROWS)) return takeRows(matrix, ids);
  const [words, count] = [matrix.shape[0] as number, ids.shape[0]!];
  const isWord = reshape(toFloat(greater(sub(mul(ids, -1), -words), 0)), [count, 1]);
  const markers = matmul(oneHot(sub(ids, words), MARKERS.length), weight(MARKER_ROWS), { transposeA: true });
  return add(mul(lookUpRows(matrix, min(ids, words - 1)), isWord), markers);
}
