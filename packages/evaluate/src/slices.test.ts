import { expect, test } from 'vitest';
import { chainOf, recordOf, testSetOf } from './experiment.fixture.ts';
import { scoreSystem } from './experiment.ts';
import { slices } from './slices.ts';

function leavesOf(localIds: number[][]) {
  const chains = localIds.map((ids, thread) => chainOf(`t${thread}`, ids));
  return testSetOf(
    chains,
    chains.map((chain) => chain.at(-1)!),
  );
}

const binsOf = (localIds: number[]) =>
  slices([], leavesOf([localIds])).flatMap(({ bins }) =>
    bins.filter(({ items }) => items > 0).map(({ name }) => name),
  );
const inRotation = (turns: number, users: number) => Array.from({ length: turns }, (_, turn) => turn % users);

test.each([
  // The first two are the examples of the paper's Appendix A.5.
  [[0, 0, 1, 1, 1, 2], ['simple']],
  [
    [0, 1, 0, 0, 2, 2],
    ['complex', '2-5', 'up to 4'],
  ],
  [inRotation(12, 12), ['simple']],
  [inRotation(5, 4), ['complex', '2-5', 'up to 4']],
  [inRotation(6, 5), ['complex', '6-10', '5-8']],
  [inRotation(10, 8), ['complex', '6-10', '5-8']],
  [inRotation(11, 9), ['complex', 'over 10', 'over 8']],
])('the chain of users %j falls in %j', (localIds, bins) => {
  expect(binsOf(localIds)).toEqual(bins);
});

test('each bin is scored on its own items, and an empty one not at all', () => {
  const set = leavesOf([
    [0, 1],
    [0, 1],
    [0, 1, 0],
    [0, 1, 0],
  ]);
  const system = scoreSystem(
    recordOf('a', [
      [0, 1, 1, 0],
      [0, 1, 0, 1],
    ]),
    set,
    null,
  );
  const [complexity, turns] = slices([system], set);
  expect(complexity!.bins).toEqual([
    { name: 'simple', items: 2, scores: [{ system: 'a', score: { mean: 100, sd: 0, n: 2 } }] },
    {
      name: 'complex',
      items: 2,
      scores: [{ system: 'a', score: { mean: 50, sd: Math.sqrt(5000), n: 2 } }],
    },
  ]);
  expect(turns!.bins[2]).toEqual({ name: 'over 10', items: 0, scores: [] });
});

test('data without authors has no slices', () => {
  const chain = chainOf('t', [0, 1]).map((message) => ({
    ...message,
    localId: null,
    turns: null,
    users: null,
  }));
  expect(slices([], testSetOf([chain]))).toEqual([]);
});
