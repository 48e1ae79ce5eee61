// N rows, D features, K classes.
import { minimise, type Objective } from '@threadwise/solver';
import { centre } from './centring.ts';
import { type Problem, rowsFor } from './linear-model.ts';
import { softmax } from './softmax.ts';
import { rowTimes, type SparseMatrix } from './sparse-matrix.ts';

const MAX_ITERATIONS = 1000;

export interface LogisticSettings {
  penalty: 'l1' | 'l2';
  /** The inverse of the penalty's strength. */
  c: number;
}

/**
 * Weights for each point of `grid`, which minimise  Σ_i w_i · crossEntropy_i + R / C,  where R is Σ|W| or ΣW² / 2,
 * as scikit-learn does with balanced class weights: w_i = N / (K · the count of i's class). Intercepts are not
 * penalised.
 */
export function solveLogistic(
  features: SparseMatrix,
  problem: Problem,
  grid: readonly LogisticSettings[],
): Float32Array[] {
  const stride = features.width + 1;
  const shares = classShares(problem);
  const centring = centre(features, shares);
  const origin = new Float64Array(rowsFor(problem.classCount) * stride);
  // Each fit starts from the solution for the same penalty and the next smaller C, which is near.
  const points: Record<LogisticSettings['penalty'], Float64Array> = { l1: origin, l2: origin };
  const solutions = new Map<LogisticSettings, Float32Array>();
  for (const settings of grid.toSorted((a, b) => a.c - b.c)) {
    const { penalty, c } = settings;
    const strength = 1 / (c * problem.targets.length);
    const loss = logisticLoss(features, problem, shares, penalty === 'l2' ? strength : 0);
    // A weight may be off by its gradient over the penalty's curvature, 1 / CN, so a weak penalty needs more care.
    const stopping = { tolerance: Math.min(1e-7, 0.01 * strength), maxIterations: MAX_ITERATIONS };
    const l1 = origin.map((_, at) => (penalty === 'l1' && (at + 1) % stride > 0 ? strength : 0));
    points[penalty] = minimise(centring.objective(loss), points[penalty], stopping, l1);
    solutions.set(settings, new Float32Array(centring.weightsAt(points[penalty])));
  }
  return grid.map((settings) => solutions.get(settings)!);
}

/** The smooth part of the objective of `solveLogistic`, divided by N. */
function logisticLoss(
  features: SparseMatrix,
  { targets, classCount }: Problem,
  shares: Float64Array,
  l2: number,
): Objective {
  const { width, offsets, columns, values } = features;
  const first = classCount - rowsFor(classCount);
  const scores = new Float64Array(classCount);

  return (weights, gradient) => {
    let loss = 0;
    for (let base = 0; base < weights.length; base += width + 1) {
      for (let at = base; at < base + width; at++) {
        gradient[at] = l2 * weights[at]!;
        loss += (l2 * weights[at]! * weights[at]!) / 2;
      }
      gradient[base + width] = 0;
    }
    for (let i = 0; i < targets.length; i++) {
      const target = targets[i]!;
      const share = shares[i]!;
      scores[0] = 0;
      for (let k = first, base = 0; k < classCount; k++, base += width + 1) {
        scores[k] = rowTimes(features, i, weights, base);
      }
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
function classShares({ targets, classCount }: Problem): Float64Array {
  const counts = new Int32Array(classCount);
  for (const target of targets) counts[target]!++;
  return Float64Array.from(targets, (target) => 1 / (classCount * counts[target]!));
}
