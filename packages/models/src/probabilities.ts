/** From a head's logits to a probability for each column of its space, on the host and in a graph. */
import { add, constant, matmul, sigmoid, softmax, type Value } from '@threadwise/autograd';
import type { LabelSpace } from '@threadwise/contracts';
import { columnCount, softmaxColumns, type SoftmaxSpace } from '@threadwise/labels';

/** `probabilities` for each row of [B, C]. */
export function activate(space: LabelSpace, logits: Value): Value {
  return space.kind === 'labels' ? sigmoid(logits) : eachSoftmax(space, logits, softmax);
}

/** Applies `f` to each softmax's own columns of [B, C]. They are cut out and put back by products with 0 and 1. */
export function eachSoftmax(space: SoftmaxSpace, x: Value, f: (x: Value) => Value): Value {
  if (space.kind === 'classes') return f(x);
  const width = columnCount(space);
  const parts = softmaxColumns(space).map((columns) => {
    const data = new Float32Array(columns.length * width);
    columns.forEach((column, row) => (data[row * width + column] = 1));
    const picker = constant({ data, shape: [columns.length, width] });
    return matmul(f(matmul(x, picker, { transposeB: true })), picker);
  });
  return parts.reduce((total, part) => add(total, part));
}
