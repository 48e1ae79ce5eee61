import { expect, test } from 'vitest';
import { createRandom } from './random.ts';

const draws = (draw: () => number, count = 20_000) => Array.from({ length: count }, draw);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

test('a name fixes the stream, and another name gives another', () => {
  expect(draws(createRandom(1, 'a').uniform, 5)).toEqual(draws(createRandom(1, 'a').uniform, 5));
  expect(draws(createRandom(1, 'a').uniform, 5)).not.toEqual(draws(createRandom(1, 'b').uniform, 5));
});

test('normal draws have mean 0 and variance 1', () => {
  const values = draws(createRandom('normal').normal);
  expect(mean(values)).toBeCloseTo(0, 1);
  expect(mean(values.map((value) => value ** 2))).toBeCloseTo(1, 1);
});

test('a shuffle reaches every order equally often', () => {
  const random = createRandom('shuffle');
  const orders = draws(() => Number(random.shuffle([1, 2, 3]).join('')));
  for (const order of [123, 132, 213, 231, 312, 321]) {
    expect(Math.abs(mean(orders.map((drawn) => Number(drawn === order))) - 1 / 6)).toBeLessThan(0.01);
  }
});
