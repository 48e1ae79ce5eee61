import { expect, test } from 'vitest';
import { evaluated, writeInputs } from './evaluate.fixture.ts';
import { system, textsOf } from './label-sets.fixture.ts';

test('the mean over subsets is unweighted, leaves out what it is told to, and is tested', async () => {
  /** `good` is right on a share of the items in each run, and `bad` on none. */
  const subset = async (items: number, shares: number[], validation: number) => {
    const truth = Array.from({ length: items }, (_, item) => (item === 0 ? ['a', 'b'] : ['a']));
    const set = textsOf(truth);
    const right = (share: number) => truth.map((labels, item) => (item < share * items ? labels : []));
    const options = { validation, settings: { alpha: validation, epochs: 50 }, resamples: [validation, 0] };
    const records = [
      system('bad', set, [0, 0, 0].map(right)),
      system('good', set, shares.map(right), options),
    ];
    return { records, inputs: await writeInputs(records, { set, train: [1, 9] }) };
  };
  const parts = [
    await subset(10, [0.8, 0.9, 1], 30),
    await subset(20, [0, 0, 0], 0),
    await subset(40, [0.5, 0.5, 0.5], 90),
  ];
  const subsets = ['small', 'apart', 'large'].map((name) => ({ name, inMean: name !== 'apart' }));
  const results = await evaluated(
    parts[0]!.records,
    { subsets: parts.map(({ inputs }) => inputs) },
    { subsets },
  );

  expect(results.subsets).toMatchObject(subsets);
  expect(results.subsets.map(({ systems }) => systems[3]!.jss!.mean)).toEqual([90, 0, 50]);
  expect(results.subsets.map(({ verdict }) => verdict.headline)).toEqual(['bad', 'bad', 'good']);
  expect(results.systems[3]).toMatchObject({ jss: { mean: 70, sd: 5, n: 3 }, validationScore: { mean: 60 } });
  expect(results.systems[3]!.settings).toEqual({ epochs: 50 });
  expect(results.resamples.systems).toMatchObject([{ name: 'good', scores: [60, 0] }]);
  expect(results.data.splits.test.items).toBe(50);
  expect(results.verdict.lead).toMatchObject({ system: 'good', difference: 70, outcome: 'better' });
  // The subsets' means have standard errors of 6.7 and 7.9, and so theirs has one of 5.2.
  expect(results.verdict.lead!.samePredictions).toBe(false);
  const { low, high } = results.verdict.lead!.bootstrap!;
  expect(Math.abs(high - low - 2 * 2.03 * 5.2)).toBeLessThan(2);
});
