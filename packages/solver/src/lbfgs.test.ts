import { expect, it } from 'vitest';
import { minimise } from './lbfgs.ts';

it.each([1e-8, 0])(
  'minimises a badly scaled function to the tolerance %d, far faster than descent',
  (tolerance) => {
    // 1 + Σ scale_i · (x_i - i)² / 2, with scales from 1 to 1,000: steepest descent needs thousands of steps.
    const scale = (i: number) => 1000 ** (i / 19);
    const found = minimise(
      (x, gradient) => {
        x.forEach((value, i) => (gradient[i] = scale(i) * (value - i)));
        return x.reduce((sum, value, i) => sum + (scale(i) * (value - i) ** 2) / 2, 1);
      },
      new Float64Array(20),
      { tolerance, maxIterations: 300 },
      new Float64Array(20),
    );
    found.forEach((value, i) => expect(value).toBeCloseTo(i, 5));
  },
);

it('shrinks each coordinate by its L1 penalty, to exactly zero if that is larger', () => {
  const centres = [3, -3, 0.5, -0.5, 0.5];
  const found = minimise(
    (x, gradient) => {
      x.forEach((value, i) => (gradient[i] = value - centres[i]!));
      return gradient.reduce((sum, value) => sum + value ** 2 / 2, 0);
    },
    Float64Array.of(-1, 0, 2, 2, -1),
    { tolerance: 1e-9, maxIterations: 50 },
    Float64Array.of(1, 1, 1, 1, 0),
  );
  expect([...found]).toEqual([expect.closeTo(2, 6), expect.closeTo(-2, 6), 0, 0, expect.closeTo(0.5, 6)]);
});
