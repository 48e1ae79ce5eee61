/**
 * Small gradients vanish in 16 bits, so the loss is multiplied by a scale that is kept as large as it can be:
 * a step that overflows is skipped and halves it, and a long run of clean steps doubles it. The numbers are
 * those of PyTorch's GradScaler.
 */
import { binary, greater, where } from './arithmetic.ts';
import { add, mul } from './ops.ts';
import { scalar, type Value } from './value.ts';

export const FIRST_SCALE = 2 ** 16;
export const STEPS_TO_DOUBLE = 2000;

export interface LossScale<T> {
  scale: T;
  /** Since the scale last changed. */
  cleanSteps: T;
}

/** False for NaN too. */
export const isFinite = (norm: Value): Value => binary('Less', 'bool')(norm, Infinity);

export function nextScale({ scale, cleanSteps }: LossScale<Value>, clean: Value): LossScale<Value> {
  const count = where(clean, add(cleanSteps, 1), 0);
  const due = greater(count, STEPS_TO_DOUBLE - 1);
  return {
    scale: where(clean, where(due, mul(scale, 2), scale), mul(scale, 0.5)),
    cleanSteps: where(due, scalar(0), count),
  };
}
