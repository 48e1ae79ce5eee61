// N texts, V words and buckets, K classes, R coordinates.
import { UserError } from '@threadwise/contracts';
import type { Random } from '@threadwise/random';
import { addScaled, dot } from '@threadwise/solver';
import { type Problem, rowsFor } from '../linear/linear-model.ts';
import { softmax } from '../linear/softmax.ts';
import type { SparseMatrix } from '../linear/sparse-matrix.ts';

/** Coordinates beyond one a class. They keep the random start from being nearly flat in some direction. */
const SPARE_COORDINATES = 6;

export interface Descent {
  /** The length of a word's vector. */
  dimension: number;
  epochs: number;
  /** The first step's; it falls to zero in a straight line. */
  learningRate: number;
}

/**
 * fastText's supervised training, one text a step. It returns the product of the output and input tables, as the
 * [rowsFor(K), V + 1] weights of a linear model, which is all that prediction needs.
 *
 * A step depends only on the inner products of the vectors, and moves the input vectors only within the span of the
 * K output vectors. The rest of the dimension holds nothing but the small random start. So the vectors are kept in
 * little more than K coordinates, and start at the length that they would have in `dimension`.
 */
export function solveFastText(
  averages: SparseMatrix,
  { targets, classCount }: Problem,
  { dimension, epochs, learningRate }: Descent,
  random: Random,
): Float32Array {
  const rank = Math.min(dimension, classCount + SPARE_COORDINATES);
  const order = random.shuffle([...targets.keys()]);
  const bound = 1 / Math.sqrt(dimension * rank); // fastText's is 1 / dimension, in `dimension` coordinates.
  const input = new Float64Array(averages.width * rank).map(() => bound * (2 * random.uniform() - 1));
  const output = new Float64Array(classCount * rank);
  const step = stepper(averages, input, output, rank);

  const steps = epochs * order.length;
  for (let done = 0; done < steps; done++) {
    const text = order[done % order.length]!;
    step(text, targets[text]!, learningRate * (1 - done / steps));
  }

  const weights = multiply(output, input, rank);
  if (!weights.every(Number.isFinite)) {
    throw new UserError(`fastText diverged at a learning rate of ${learningRate}. Lower learningRate.`);
  }
  return weights;
}

/** A step down the cross-entropy of one text, which changes `input` [V, R] and `output` [K, R]. */
function stepper(
  { offsets, columns, values }: SparseMatrix,
  input: Float64Array,
  output: Float64Array,
  rank: number,
): (text: number, target: number, rate: number) => void {
  const hidden = new Float64Array(rank);
  const change = new Float64Array(rank);
  const scores = new Float64Array(output.length / rank);

  return (text, target, rate) => {
    const start = offsets[text]!;
    const end = offsets[text + 1]!;
    hidden.fill(0);
    for (let at = start; at < end; at++) addScaled(hidden, values[at]!, input, 0, columns[at]! * rank, rank);
    for (let k = 0; k < scores.length; k++) scores[k] = dot(hidden, output, 0, k * rank, rank);
    softmax(scores);

    change.fill(0);
    for (let k = 0; k < scores.length; k++) {
      const error = rate * ((k === target ? 1 : 0) - scores[k]!);
      addScaled(change, error, output, 0, k * rank, rank);
      addScaled(output, error, hidden, k * rank, 0, rank);
    }
    for (let at = start; at < end; at++) addScaled(input, values[at]!, change, columns[at]! * rank, 0, rank);
  };
}

/** output · inputᵀ with intercepts of 0. Of two classes, the second's score is taken relative to the first's. */
function multiply(output: Float64Array, input: Float64Array, rank: number): Float32Array {
  const [classCount, width] = [output.length / rank, input.length / rank];
  const rows = classCount === 2 ? output.slice(rank).map((value, r) => value - output[r]!) : output;
  const weights = new Float32Array(rowsFor(classCount) * (width + 1));
  for (let k = 0; k < rowsFor(classCount); k++) {
    for (let v = 0; v < width; v++) weights[k * (width + 1) + v] = dot(rows, input, k * rank, v * rank, rank);
  }
  return weights;
}
