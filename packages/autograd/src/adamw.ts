/**
 * AdamW as in transformers 4.24, which the paper's authors used. It differs from torch.optim.AdamW in two ways:
 * ε is added before the bias correction, and the decay follows the update.
 *
 *   θ ← θ − η · √(1 − β₂ᵗ) / (1 − β₁ᵗ) · m / (√v + ε),   then   θ ← θ · (1 − ηλ)
 */
import { concat, div, min, type Operand, reduce, sqrt, sub } from './arithmetic.ts';
import { add, mul, reshape, sum } from './ops.ts';
import { scalar, type Value } from './value.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-6;

/** The moments are held as m / (1 − β₁) and v / (1 − β₂), which spares two passes over every weight. */
export interface Slot {
  weight: Value;
  first: Value;
  second: Value;
}

/** The learning rate with the bias correction, in double precision. `step` counts from 1. */
export function stepSizeAt(step: number, learningRate: number): number {
  const correction = Math.sqrt(1 - BETA2 ** step) / (1 - BETA1 ** step);
  return (learningRate * correction * (1 - BETA1)) / Math.sqrt(1 - BETA2);
}

export function decayFactor(learningRate: number, weightDecay: number): number {
  return Math.fround(1 - learningRate * weightDecay);
}

export function adamwStep(
  slot: Slot,
  gradient: Value,
  { stepSize, decay }: { stepSize: Operand; decay: Operand },
  epsilon = EPSILON,
): Slot {
  const first = add(mul(slot.first, BETA1), gradient);
  const second = add(mul(slot.second, BETA2), mul(gradient, gradient));
  const direction = div(first, add(sqrt(second), epsilon / Math.sqrt(1 - BETA2)));
  return { weight: mul(sub(slot.weight, mul(direction, stepSize)), decay), first, second };
}

/**
 * Takes gradients that are `scale` times the true ones. Gives the true ones' L2 norm, and the true ones scaled
 * down, if need be, to a norm of `limit`.
 */
export function clipByNorm(
  gradients: readonly Value[],
  limit: number,
  scale: Value,
): { clipped: Value[]; norm: Value } {
  // By rows first: one long float32 sum loses the small terms.
  const squares = gradients.map((gradient) => reshape(sum(reduce('SumSquare', gradient)), [1]));
  const norm = div(sqrt(sum(concat(squares, squares.length))), scale);
  const factor = div(min(div(scalar(limit), add(norm, 1e-6)), 1), scale);
  return { clipped: gradients.map((gradient) => mul(gradient, factor)), norm };
}
