import type { Random } from '@threadwise/random';
import jStat from 'jstat';
import { squaredDeviations } from './spread.ts';

// Almost Stochastic Order: del Barrio, Cuesta-Albertos and Matrán 2018; Dror, Shlomov and Reichart 2019.

/** Quantiles are compared at 1/200, 2/200, ... 199/200. */
const GRID = 200;
const ROUNDS = 1000;

/** The share of the squared distance between two quantile functions in which `b` lies above `a`. */
export function violationRatio(a: readonly number[], b: readonly number[]): number {
  const [quantileA, quantileB] = [quantileFunction(a), quantileFunction(b)];
  let violation = 0;
  let distance = 0;
  for (let k = 1; k < GRID; k++) {
    const gap = quantileB(k) - quantileA(k);
    distance += gap ** 2;
    if (gap > 0) violation += gap ** 2;
  }
  return distance === 0 ? 0.5 : violation / distance;
}

/** Upper bounds, at the confidence 1 - `alpha`, on the violation ratios of "a is better" and of the reverse. */
export function aso(
  a: readonly number[],
  b: readonly number[],
  alpha: number,
  random: Random,
): { epsilonMin: number; reverseEpsilonMin: number } {
  const resample = (scores: readonly number[]) => scores.map(() => random.pick(scores));
  const ratios = Array.from({ length: ROUNDS }, () => violationRatio(resample(a), resample(b)));
  const margin = jStat.normal.inv(1 - alpha, 0, 1) * Math.sqrt(squaredDeviations(ratios) / ROUNDS);
  return {
    epsilonMin: Math.min(1, violationRatio(a, b) + margin),
    reverseEpsilonMin: Math.min(1, violationRatio(b, a) + margin),
  };
}

function quantileFunction(scores: readonly number[]): (k: number) => number {
  const sorted = scores.toSorted((x, y) => x - y);
  return (k) => sorted[Math.ceil((sorted.length * k) / GRID) - 1]!;
}
