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
 * Minimises a smooth convex function by limited-memory BFGS. Convexity keeps s·y from being negative, so a
 * backtracking line search is enough.
 */
export function minimise(objective: Objective, start: Float64Array, stopping: Stopping): Float64Array {
  let x = start.slice();
  let gradient = new Float64Array(x.length);
  let next = new Float64Array(x.length);
  let nextGradient = new Float64Array(x.length);
  const direction = new Float64Array(x.length);
  const corrections: Correction[] = [];
  let value = objective(x, gradient);

  for (let iteration = 0; iteration < stopping.maxIterations; iteration++) {
    if (gradient.every((component) => Math.abs(component) <= stopping.tolerance)) break;
    inverseHessianTimes(corrections, gradient, direction);
    const slope = dot(gradient, direction);

    let nextValue: number;
    for (let halvings = 0, step = 1; ; halvings++, step /= 2) {
      if (halvings > MAX_HALVINGS) return x; // Rounding hides any further decrease.
      next.set(x);
      addScaled(next, -step, direction);
      nextValue = objective(next, nextGradient);
      if (nextValue < value - SUFFICIENT_DECREASE * step * slope) break;
    }

    const { s, y } = corrections.length === MEMORY ? corrections.shift()! : { s: x.slice(), y: x.slice() };
    for (let i = 0; i < x.length; i++) {
      s[i] = next[i]! - x[i]!;
      y[i] = nextGradient[i]! - gradient[i]!;
    }
    const sy = dot(s, y);
    if (sy > 0) corrections.push({ s, y, sy });
    [x, next, gradient, nextGradient, value] = [next, x, nextGradient, gradient, nextValue];
  }
  return x;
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

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}

function addScaled(target: Float64Array, scale: number, source: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i]! += scale * source[i]!;
}
