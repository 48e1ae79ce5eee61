import { addScaled, dot } from './vectors.ts';

/** Returns the value at `x`, and writes the gradient there into `gradient`. */
export type Objective = (x: Float64Array, gradient: Float64Array) => number;

export interface Stopping {
  /** The largest component of a gradient that counts as zero. */
  tolerance: number;
  maxIterations: number;
}

/** Pairs of steps and gradient changes that are remembered. */
const MEMORY = 10;
/** Armijo's constant: the share of the predicted decrease that a step must achieve. */
const SUFFICIENT_DECREASE = 1e-4;
const MAX_HALVINGS = 40;

/** A step s, the change y in the gradient over it, and their product. */
interface Correction {
  s: Float64Array;
  y: Float64Array;
  sy: number;
}

/**
 * Minimises  objective(x) + Σ l1_i · |x_i|,  for a smooth convex objective, by limited-memory BFGS. Convexity keeps
 * s·y from being negative, so a backtracking line search is enough. The sum is smooth within an orthant, so a step
 * stops each penalised coordinate at zero, as in OWL-QN (Andrew and Gao 2007).
 */
export function minimise(
  objective: Objective,
  start: Float64Array,
  stopping: Stopping,
  l1: Float64Array,
): Float64Array {
  let x = start.slice();
  let gradient = new Float64Array(x.length);
  let next = new Float64Array(x.length);
  let nextGradient = new Float64Array(x.length);
  const slopes = new Float64Array(x.length);
  const direction = new Float64Array(x.length);
  const corrections: Correction[] = [];
  let value = objective(x, gradient) + l1Norm(l1, x);

  for (let iteration = 0; iteration < stopping.maxIterations; iteration++) {
    if (leastSubgradient(gradient, l1, x, slopes) <= stopping.tolerance) break;
    inverseHessianTimes(corrections, slopes, direction);

    let nextValue: number;
    for (let halvings = 0, step = 1; ; halvings++, step /= 2) {
      if (halvings > MAX_HALVINGS) return x; // Rounding hides any further decrease.
      let predicted = 0;
      for (let i = 0; i < x.length; i++) {
        const moved = x[i]! - step * direction[i]!;
        const leavesOrthant = l1[i]! > 0 && moved * (x[i]! || -slopes[i]!) <= 0;
        next[i] = leavesOrthant ? 0 : moved;
        predicted += slopes[i]! * (x[i]! - next[i]!);
      }
      nextValue = objective(next, nextGradient) + l1Norm(l1, next);
      if (nextValue < value - SUFFICIENT_DECREASE * Math.max(0, predicted)) break;
    }

    const { s, y } = corrections.length === MEMORY ? corrections.shift()! : { s: x.slice(), y: x.slice() };
    for (let i = 0; i < x.length; i++) {
      s[i] = next[i]! - x[i]!;
      // Coordinates held at zero are left out, so that the curvature learnt is that of the others alone.
      y[i] = x[i] === 0 && next[i] === 0 ? 0 : nextGradient[i]! - gradient[i]!;
    }
    const sy = dot(s, y);
    if (sy > 0) corrections.push({ s, y, sy });
    [x, next, gradient, nextGradient, value] = [next, x, nextGradient, gradient, nextValue];
  }
  return x;
}

/** Writes the subgradient that is nearest to zero, and returns its largest component's size. */
function leastSubgradient(
  gradient: Float64Array,
  l1: Float64Array,
  x: Float64Array,
  out: Float64Array,
): number {
  let largest = 0;
  for (let i = 0; i < x.length; i++) {
    const below = gradient[i]! - l1[i]!;
    const above = gradient[i]! + l1[i]!;
    out[i] = x[i]! > 0 ? above : x[i]! < 0 ? below : Math.max(below, Math.min(above, 0));
    largest = Math.max(largest, Math.abs(out[i]!));
  }
  return largest;
}

function l1Norm(l1: Float64Array, x: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += l1[i]! * Math.abs(x[i]!);
  return sum;
}

/** The two-loop recursion. With nothing remembered yet, it gives the gradient at unit length. */
function inverseHessianTimes(corrections: Correction[], gradient: Float64Array, out: Float64Array): void {
  out.set(gradient);
  const alphas = new Float64Array(corrections.length);
  for (let k = corrections.length - 1; k >= 0; k--) {
    const { s, y, sy } = corrections[k]!;
    alphas[k] = dot(s, out) / sy;
    addScaled(out, -alphas[k]!, y);
  }
  const last = corrections.at(-1);
  const scale = last ? last.sy / dot(last.y, last.y) : 1 / Math.sqrt(dot(gradient, gradient));
  for (let i = 0; i < out.length; i++) out[i]! *= scale;
  corrections.forEach(({ s, y, sy }, k) => addScaled(out, alphas[k]! - dot(y, out) / sy, s));
}
