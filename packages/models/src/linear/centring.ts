import type { Objective } from '@threadwise/solver';
import type { SparseMatrix } from './sparse-matrix.ts';

/** Other coordinates for a linear model's weights, laid out as rows of D weights and an intercept. */
export interface Centring {
  weightsAt: (point: Float64Array) => Float64Array;
  /** Turns a function of the weights into a function of the point. */
  objective: (ofWeights: Objective) => Objective;
}

/**
 * Writes each intercept as  b = spread · β - mean · w.  The optimiser then sees centred features and an intercept
 * on their scale, which saves most of its iterations; the matrix stays sparse, and the optimum is the same.
 * `shares` weigh the rows, and sum to 1.
 */
export function centre({ width, offsets, columns, values }: SparseMatrix, shares: Float64Array): Centring {
  const mean = new Float64Array(width);
  const meanSquare = new Float64Array(width);
  shares.forEach((share, i) => {
    for (let at = offsets[i]!; at < offsets[i + 1]!; at++) {
      mean[columns[at]!]! += share * values[at]!;
      meanSquare[columns[at]!]! += share * values[at]! ** 2;
    }
  });
  const spread = Math.sqrt(meanSquare.reduce((a, b) => Math.max(a, b), 0)) || 1;

  function weightsAt(point: Float64Array): Float64Array {
    const weights = point.slice();
    for (let base = 0; base < point.length; base += width + 1) {
      let intercept = spread * point[base + width]!;
      for (let j = 0; j < width; j++) intercept -= mean[j]! * point[base + j]!;
      weights[base + width] = intercept;
    }
    return weights;
  }

  return {
    weightsAt,
    objective: (ofWeights) => (point, gradient) => {
      const value = ofWeights(weightsAt(point), gradient);
      for (let base = 0; base < point.length; base += width + 1) {
        const byIntercept = gradient[base + width]!;
        for (let j = 0; j < width; j++) gradient[base + j]! -= mean[j]! * byIntercept;
        gradient[base + width] = spread * byIntercept;
      }
      return value;
    },
  };
}
