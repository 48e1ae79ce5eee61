/** From a head's logits to a probability for each column of its space, on the host and in a graph. */
import { add, constant, matmul, sigmoid, softmax, type Value } from '@threadwise/autograd';
import { columnCount, type LabelSpace } from '@threadwise/contracts';

/** A space whose columns are softmaxes side by side: one, or one for each target. */
export type SoftmaxSpace = Exclude<LabelSpace, { kind: 'labels' }>;

export function probabilities(space: LabelSpace, logits: readonly number[]): number[] {
  if (space.kind === 'labels') return logits.map((logit) => 1 / (1 + Math.exp(-logit)));
  return logProbabilities(space, logits).map(Math.exp);
}

export function logProbabilities(space: SoftmaxSpace, logits: readonly number[]): number[] {
  return softmaxColumns(space).flatMap((columns) => {
    const group = columns.map((column) => logits[column]!);
    const largest = group.reduce((a, b) => Math.max(a, b));
    const normaliser = largest + Math.log(group.reduce((total, z) => total + Math.exp(z - largest), 0));
    return group.map((z) => z - normaliser);
  });
}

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

export function softmaxColumns(space: SoftmaxSpace): number[][] {
  let next = 0;
  return (space.kind === 'classes' ? [space.classes] : space.classes).map((names) => names.map(() => next++));
}
