import { expect, test } from 'vitest';
import { exampleThreads } from './example-threads.ts';
import { chainOf, dialogues, recordOf, testSetOf } from './experiment.fixture.ts';
import { scoreSystem, type TestSet } from './experiment.ts';

function examplesOf(set: TestSet, withContext: ArrayLike<number>[], without: ArrayLike<number>[]) {
  const system = (name: string, runs: ArrayLike<number>[]) => scoreSystem(recordOf(name, runs), set, null);
  return exampleThreads(
    { withContext: system('tc', withContext), withoutContext: system('pair', without) },
    set,
    true,
  );
}

test('changes are counted by the vote of the runs', () => {
  const set = testSetOf(dialogues(4, 1), undefined, [0, 0, 0, 0], ['a', 'b', 'c']);
  const { totals, examples } = examplesOf(
    set,
    [
      [1, 1, 1, 0],
      [0, 1, 1, 0],
      [0, 1, 1, 0],
    ],
    [[1, 0, 2, 0]],
  );
  expect(totals).toEqual({ items: 4, fixed: 1, broken: 1, changedButWrong: 1 });
  expect(examples).toMatchObject([
    {
      id: 't0/1',
      effect: 'fixed',
      withContext: { label: 'a', votes: 2, runs: 3 },
      withoutContext: { label: 'b' },
    },
    { id: 't1/1', effect: 'broken', truth: 'a', withContext: { label: 'b', votes: 3 } },
  ]);
});

test('the sample is bounded, and spread over threads', () => {
  const set = testSetOf(dialogues(20, 10));
  const { totals, examples } = examplesOf(set, [set.truth], [set.truth.map((label) => 1 - label)]);
  expect(totals.fixed).toBe(200);
  expect(examples).toHaveLength(20);
  expect(new Set(examples.map(({ id }) => id.split('/')[0])).size).toBe(20);
});

test('the network has an edge for each change of author', () => {
  const chain = chainOf('t', [0, 1, 0, 0, 1, 2]);
  const [example] = examplesOf(testSetOf([chain], chain.slice(-1)), [[0]], [[1]]).examples;
  expect(example).toMatchObject({ turns: 5, users: 3, omitted: 0 });
  expect(example!.claims[2]).toEqual({ depth: 2, localId: 0, minutes: 20, text: 'claim 2 of t' });
  expect(example!.network).toEqual([
    { from: 1, to: 0, replies: 2 },
    { from: 0, to: 1, replies: 1 },
    { from: 2, to: 1, replies: 1 },
  ]);
});

test('a very deep chain keeps its initial claim and its end, and a very long text its start', () => {
  const chain = chainOf(
    't',
    Array.from({ length: 10_000 }, (_, depth) => depth),
  );
  chain[0]!.text = '😀'.repeat(5000);
  const [example] = examplesOf(testSetOf([chain], chain.slice(-1)), [[0]], [[1]]).examples;
  expect(example!.omitted).toBe(9970);
  expect(example!.claims.map(({ depth }) => depth)).toEqual([
    0,
    ...chain.slice(-29).map(({ depth }) => depth),
  ]);
  expect(example!.claims[0]!.text).toBe(`${'😀'.repeat(2000)}…`);
  expect(example!.network).toHaveLength(28);
});
