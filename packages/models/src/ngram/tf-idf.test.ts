import { expect, it } from 'vitest';
import { fitTfIdf, transformTfIdf } from './tf-idf.ts';

const DOCUMENTS = [Int32Array.of(7, 0, 1), Int32Array.of(0, 1, 0, 1), Int32Array.of(0, 9)];

it('keeps the n-grams in most documents, and all or none of a tie', () => {
  expect([...fitTfIdf(DOCUMENTS, 4).ngrams]).toEqual([0, -1, -1, -1, 0, 1, -1, -1, 1, -1, -1, -1]);
  expect([...fitTfIdf(DOCUMENTS, 2).ngrams]).toEqual([0, -1, -1, -1]);
});

it('weighs the kept n-grams and ignores the others', () => {
  const matrix = transformTfIdf(fitTfIdf(DOCUMENTS, 4), [Int32Array.of(5), Int32Array.of(0, 0, 9, 1)]);
  const weights = [1 + Math.log(2), 1 + Math.log(4 / 3)];
  expect([...matrix.offsets]).toEqual([0, 0, 2]);
  expect([...matrix.columns]).toEqual([0, 2]);
  weights.forEach((weight, i) => expect(matrix.values[i]).toBeCloseTo(weight / Math.hypot(...weights), 6));
});
