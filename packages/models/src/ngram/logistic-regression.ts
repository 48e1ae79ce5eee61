// N rows, D features, K classes.
import { centre } from './centring.ts';
import { minimise, type Objective } from './lbfgs.ts';
import type { SparseMatrix } from './sparse-matrix.ts';

const MAX_ITERATIONS = 1000;

export interface LinearModel {
  classCount: number;
  /**
   * [K - 1 or K, D + 1]: a row of weights a class, with its intercept last. With two classes the first has no row
   * and scores 0, which is the usual binary model.
   */
  weights: Float32Array;
}

/**
 * One model for each C, which minimises  Σ_i w_i · crossEntropy_i + |W|² / 2C,  as scikit-learn does with balanced
 * class weights: w_i = N / (K · the count of i's class). Intercepts are not penalised.
 */
export function fitLogistic(
  features: SparseMatrix,
  targets: ArrayLike<number>,
  classCount: number,
  cs: readonly number[],
): LinearModel[] {
  const shares = classShares(targets, classCount);
  const centring = centre(features, shares);
  const solutions = new Map<number, Float32Array>();
  // Each fit starts from the solution for the next smaller C, which is near.
  let point: Float64Array = new Float64Array(rowsFor(classCount) * (features.width + 1));
  for (const c of cs.toSorted((a, b) => a - b)) {
    const loss = logisticLoss(features, targets, shares, classCount, c);
    // A weight may be off by its gradient over the penalty's curvature, 1 / CN, so a weak penalty needs more care.
    const tolerance = Math.min(1e-7, 0.01 / (c * targets.length));
    point = minimise(centring.objective(loss), point, { tolerance, maxIterations: MAX_ITERATIONS });
    solutions.set(c, new Float32Array(centring.weightsAt(point)));
  }
  return cs.map((c) => ({ classCount, weights: solutions.get(c)! }));
}

/** [N, K] */
export function predictLogistic(model: LinearModel, features: SparseMatrix): number[][] {
  const weights = new Float64Array(model.weights);
  const probabilities = new Float64Array(model.classCount);
  return Array.from({ length: features.offsets.length - 1 }, (_, i) => {
    score(weights, features, i, probabilities);
    softmax(probabilities);
    return Array.from(probabilities);
  });
}

/** The objective of `fitLogistic` divided by N. */
function logisticLoss(
  features: SparseMatrix,
  targets: ArrayLike<number>,
  shares: Float64Array,
  classCount: number,
  c: number,
): Objective {
  const { width, offsets, columns, values } = features;
  const penalty = 1 / (c * targets.length);
  const first = classCount - rowsFor(classCount);
  const scores = new Float64Array(classCount);

  return (weights, gradient) => {
    let loss = 0;
    for (let base = 0; base < weights.length; base += width + 1) {
      for (let at = base; at < base + width; at++) {
        gradient[at] = penalty * weights[at]!;
        loss += (penalty * weights[at]! * weights[at]!) / 2;
      }
      gradient[base + width] = 0;
    }
    for (let i = 0; i < targets.length; i++) {
      const target = targets[i]!;
      const share = shares[i]!;
      score(weights, features, i, scores);
      const targetScore = scores[target]!;
      loss += share * (softmax(scores) - targetScore);
      for (let k = first, base = 0; k < classCount; k++, base += width + 1) {
        const error = share * (scores[k]! - (k === target ? 1 : 0));
        for (let at = offsets[i]!, end = offsets[i + 1]!; at < end; at++) {
          gradient[base + columns[at]!]! += error * values[at]!;
        }
        gradient[base + width]! += error;
      }
    }
    return loss;
  };
}

/** w_i / N */
function classShares(targets: ArrayLike<number>, classCount: number): Float64Array {
  const counts = new Int32Array(classCount);
  for (let i = 0; i < targets.length; i++) counts[targets[i]!]!++;
  return Float64Array.from(targets, (target) => 1 / (classCount * counts[target]!));
}

function rowsFor(classCount: number): number {
  return classCount === 2 ? 1 : classCount;
}

/** Writes the K scores of row `i`. */
function score(weights: Float64Array, features: SparseMatrix, i: number, scores: Float64Array): void {
  const { width, offsets, columns, values } = features;
  scores[0] = 0;
  for (let k = scores.length - rowsFor(scores.length), base = 0; k < scores.length; k++, base += width + 1) {
    let sum = weights[base + width]!;
    for (let at = offsets[i]!, end = offsets[i + 1]!; at < end; at++) {
      sum += weights[base + columns[at]!]! * values[at]!;
    }
    scores[k] = sum;
  }
}

/** Turns scores into probabilities in place, and returns log Σ exp(score). */
function softmax(scores: Float64Array): number {
  let max = -Infinity;
  for (const value of scores) max = Math.max(max, value);
  let sum = 0;
  for (let k = 0; k < scores.length; k++) sum += scores[k] = Math.exp(scores[k]! - max);
  for (let k = 0; k < scores.length; k++) scores[k]! /= sum;
  return max + Math.log(sum);
}
