import jStat from 'jstat';
import { mean, squaredDeviations } from './spread.ts';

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
  // P(|T| > t) = I_x(df / 2, 1 / 2) at x = df / (df + t²), which keeps its digits far out in the tail.
  return { t, df, p: jStat.ibeta(df / (df + t ** 2), df / 2, 0.5) };
}
