import { MULTILABEL, SINGLE_LABEL } from '@threadwise/contracts';
import { decide, labelSpace, probabilities, scoreOf } from '@threadwise/labels';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { combine, fitCombination, type Judged } from './combination.ts';

const SPACE = labelSpace(SINGLE_LABEL, 'relevance', ['a', 'b']);

/** Members that each see the truth through noise of their own, so that the right weight of each is known. */
function judged(count: number, noises: number[], shareOfB = 0.5, seed = 1): Judged[] {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => {
    const sign = random.uniform() < shareOfB ? 1 : -1;
    return {
      truth: sign > 0 ? 'b' : 'a',
      opinions: noises.map((noise) =>
        probabilities(SPACE, [0, Number.isFinite(noise) ? sign + noise * random.normal() : random.normal()]),
      ),
    };
  });
}

test("finds Bayes' weights, 2 / σ², and next to none for a member that guesses", () => {
  const { weights } = fitCombination(SPACE, judged(8000, [1, 2, Infinity]), [0.5, 0.5]).model;
  expect(weights[0]).toBeCloseTo(2, 0.5);
  expect(weights[1]).toBeCloseTo(0.5, 0.8);
  expect(weights[2]).toBeLessThan(0.1);
});

test('does better on new items than either member', () => {
  const { model } = fitCombination(SPACE, judged(500, [1.5, 1.5], 0.15), [0.85, 0.15]);
  const fresh = judged(5000, [1.5, 1.5], 0.15, 2);
  const score = (rowOf: (item: Judged) => readonly number[]) =>
    scoreOf(
      SPACE,
      fresh.map(({ truth }) => truth),
      fresh.map((item) => [...rowOf(item)]),
    );
  const alone = Math.max(...[0, 1].map((m) => score(({ opinions }) => opinions[m]!)));
  expect(score(({ opinions }) => combine(model, opinions))).toBeGreaterThan(alone + 5);
});

test('tunes a threshold for label sets, and stays finite beside a member that is sure and wrong', () => {
  const space = labelSpace(MULTILABEL, 'relevance', ['["x"]', '["y"]']);
  const items = Array.from({ length: 60 }, (_, i) => ({
    truth: i % 2 ? '["x"]' : '["y"]',
    opinions: [i % 2 ? [0.4, 0.1] : [0.1, 0.4], i % 3 ? [0, 1] : [1, 0]],
  }));
  const { model } = fitCombination(space, items, [0.5, 0.5]);
  expect(items.map(({ opinions }) => decide(model.space, combine(model, opinions)))).toEqual(
    items.map(({ truth }) => truth),
  );
});
