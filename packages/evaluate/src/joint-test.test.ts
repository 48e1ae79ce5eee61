import { mean } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { dialogues, historyOf, noisyRuns, recordOf, testSetOf } from './experiment.fixture.ts';
import { scoreSystem, type TestSet } from './experiment.ts';
import { jointTest } from './joint-test.ts';
import { simulateSystems, threadsOf } from './simulation.fixture.ts';
import { welchTest } from './t-test.ts';

const SET = testSetOf(dialogues(400, 10));

function experiment(set: TestSet, ...sides: Int32Array[][]) {
  return { test: set, systems: sides.map((runs, i) => scoreSystem(recordOf(`s${i}`, runs), set, null)) };
}

function tested(set: TestSet, a: Int32Array[], b: Int32Array[], alpha = 0.05) {
  const both = experiment(set, a, b);
  return jointTest([both], alpha)(both.systems[0]!, both.systems[1]!)!;
}

const wrongOn = (set: TestSet, isWrong: (item: number) => boolean) =>
  set.truth.map((label, item) => (isWrong(item) ? 1 - label : label));

test('without seeds, it is the t-test over threads', () => {
  // Wrong throughout a fifth of the threads: a proportion of 400, whose t at 399 degrees of freedom is 1.9659.
  const joint = tested(SET, [SET.truth], [wrongOn(SET, (item) => item < 800)]);
  const standardError = 100 * Math.sqrt((0.2 * 0.8) / 399);
  expect(joint.standardError).toBeCloseTo(standardError, 8);
  expect(joint.df).toBeCloseTo(399, 8);
  expect(joint.low).toBeCloseTo(20 - 1.9659 * standardError, 3);
  expect(joint.detectable.now).toBeCloseTo((1.9659 + 0.8425) * standardError, 3);
  expect(joint).toMatchObject({ result: 'better', needs: 'threads', variance: { seeds: 0, both: 0 } });
  expect(joint.detectable.twiceTheSeeds).toBe(joint.detectable.now);
  expect(joint.detectable.twiceTheThreads / joint.detectable.now).toBeCloseTo(Math.SQRT1_2, 2);
});

test("where all threads are alike, it is Welch's test over seeds", () => {
  const runs = (...errors: number[]) => errors.map((count) => wrongOn(SET, (item) => item % 10 < count));
  const joint = tested(SET, runs(0, 2, 2), runs(2, 4, 8, 6));
  const { df, p } = welchTest([100, 80, 80], [80, 60, 20, 40]);
  expect(joint.df).toBeCloseTo(df!, 8);
  expect(joint.p).toBeCloseTo(p, 8);
  expect(joint.needs).toBe('seeds');
});

test('reporting only the best runs adds the chance of the cut', () => {
  const runs = [0, 2, 4, 8, 8, 8].map((errors) => ({
    predicted: wrongOn(SET, (item) => item % 10 < errors),
    history: historyOf(100 - errors),
  }));
  const best = scoreSystem(recordOf('best', [], { runs }), SET, 3);
  const constant = scoreSystem(recordOf('constant', [SET.truth]), SET, null);
  const joint = jointTest([{ systems: [best, constant], test: SET }], 0.05)(best, constant)!;
  // The scores are 100, 80 and 60, and half of the runs are cut.
  expect(joint.variance.seeds).toBeCloseTo(400 / 3 + (0.5 * 20 ** 2) / 3, 8);
});

test('the noise of single runs on single items is counted once', () => {
  // Each run's accuracy has the variance 0.7 × 0.3 / 4,000, and the difference is of two means of five.
  const variance = (2 * 1e4 * 0.21) / 4000 / 5;
  const tests = Array.from({ length: 30 }, (_, i) =>
    tested(SET, noisyRuns(`a${i}`, SET, 0.7), noisyRuns(`b${i}`, SET, 0.7)),
  );
  expect(mean(tests.map((joint) => joint.variance.both)) / variance).toBeCloseTo(1, 1);
  // Parts that cannot be negative add a little. Counted twice, this would be 2.
  expect(mean(tests.map((joint) => joint.standardError ** 2)) / variance).toBeLessThan(1.4);
});

test('one long thread counts for few, however many short ones lie beside it', () => {
  const set = threadsOf([500, ...new Array<number>(100).fill(5)]);
  const joint = tested(set, [set.truth], [wrongOn(set, (item) => item < 100)]);
  expect(joint.df).toBeCloseTo(1000 ** 2 / (500 ** 2 + 100 * 25) - 1, 8);
  expect(joint.result).toBe('unclear');
});

test('the mean of two like subsets has half the variance, and twice the degrees of freedom', () => {
  const subset = experiment(SET, [SET.truth], [wrongOn(SET, (item) => item < 800)]);
  const [a, b] = subset.systems;
  const [one, two] = [[subset], [subset, subset]].map((subsets) => jointTest(subsets, 0.05)(a!, b!)!);
  expect(two!.variance.threads).toBeCloseTo(one!.variance.threads / 2, 8);
  expect(two!.df).toBeCloseTo(2 * one!.df, 8);
  const few = testSetOf(dialogues(4, 10));
  expect(jointTest([subset, experiment(few, [few.truth], [few.truth])], 0.05)(a!, b!)).toBeNull();
});

test('where nothing varies, any difference is certain and none is not', () => {
  const wrong = wrongOn(SET, () => true);
  expect(tested(SET, [SET.truth], [wrong])).toMatchObject({ low: 100, high: 100, p: 0, result: 'better' });
  expect(tested(SET, [wrong, wrong, wrong], [wrong])).toMatchObject({
    low: 0,
    high: 0,
    p: 1,
    result: 'unclear',
  });
});

test.each([0.01, 0.05, 0.3])(
  'at an alpha of %f, the interval, p and the result agree, both ways round',
  (alpha) => {
    const scenario = { threads: new Array<number>(20).fill(10), gain: 6 };
    const set = threadsOf(scenario.threads);
    const random = createRandom('agree');
    const results = Array.from({ length: 40 }, () => {
      const systems = simulateSystems(scenario, set, random);
      const testJointly = jointTest([{ systems, test: set }], alpha);
      const [joint, reverse] = [
        testJointly(systems[2]!, systems[1]!)!,
        testJointly(systems[1]!, systems[2]!)!,
      ];
      expect(joint.result !== 'unclear').toBe(joint.p < alpha);
      expect(reverse).toMatchObject({ low: -joint.high, high: -joint.low, p: joint.p });
      return joint.result;
    });
    expect(results).toEqual(expect.arrayContaining(['better', 'unclear']));
  },
);
