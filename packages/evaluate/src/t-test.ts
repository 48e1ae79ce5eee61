import { mean, sum } from '@threadwise/lists';
import jStat from 'jstat';
import { squaredDeviations, varianceOfMean } from './spread.ts';

/**
 * Student's two-sided test for independent samples, with pooled variance. A side of one value is a known
 * constant, which makes it the one-sample test. Where neither side varies, `t` is null,
 * and `p` is 0 if the means differ and 1 if they do not.
 */
export function tTest(
  a: readonly number[],
  b: readonly number[],
): { t: number | null; df: number; p: number } {
  const df = a.length + b.length - 2;
  const difference = mean(a) - mean(b);
  const variance = (squaredDeviations(a) + squaredDeviations(b)) / df;
  if (variance === 0) return { t: null, df, p: difference === 0 ? 1 : 0 };
  const weight = ({ length }: readonly number[]) => (length > 1 ? 1 / length : 0);
  const t = difference / Math.sqrt(variance * (weight(a) + weight(b)));
  return { t, df, p: twoSidedP(t, df) };
}

/** Welch's two-sided test, for two values a side or more. Where neither side varies, it is as Student's above. */
export function welchTest(
  a: readonly number[],
  b: readonly number[],
): { t: number | null; df: number | null; p: number } {
  const difference = mean(a) - mean(b);
  const [u, v] = [varianceOfMean(a), varianceOfMean(b)];
  if (u + v === 0) return { t: null, df: null, p: difference === 0 ? 1 : 0 };
  const t = difference / Math.sqrt(u + v);
  const df = (u + v) ** 2 / (u ** 2 / (a.length - 1) + v ** 2 / (b.length - 1));
  return { t, df, p: twoSidedP(t, df) };
}

/** P(|T| > t) = I_x(df / 2, 1 / 2) at x = df / (df + t²), which keeps its digits far out in the tail. */
export function twoSidedP(t: number, df: number): number {
  return jStat.ibeta(df / (df + t ** 2), df / 2, 0.5);
}

/** An estimate of a variance, and the degrees of freedom that it rests on. */
export interface Variance {
  variance: number;
  df: number;
}

/** The sum of independent estimates. A sum of 0 has the degrees of freedom of the first, since any would do. */
export function satterthwaite(terms: readonly Variance[]): Variance {
  const variance = sum(terms, (term) => term.variance);
  if (variance === 0) return { variance, df: terms[0]!.df };
  const varying = terms.filter((term) => term.variance > 0);
  return { variance, df: 1 / sum(varying, (term) => (term.variance / variance) ** 2 / term.df) };
}
