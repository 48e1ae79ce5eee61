import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { dialogues, noisyRuns, recordOf, testSetOf } from './experiment.fixture.ts';
import { scoreSystem, type TestSet } from './experiment.ts';
import { threadBootstrap } from './thread-bootstrap.ts';

function interval(set: TestSet, a: ArrayLike<number>[], b: ArrayLike<number>[], rounds = 2000) {
  const [first, second] = [
    scoreSystem(recordOf('a', a), set, null),
    scoreSystem(recordOf('b', b), set, null),
  ];
  return threadBootstrap([{ systems: [first, second], test: set }], rounds, 0.05)(first, second);
}

test('the width follows the number of threads, not of items', () => {
  // One system is perfect; the other is wrong throughout a fifth of the threads. With balanced classes the
  // difference is that share, so its standard error is that of a proportion of 400 threads.
  const set = testSetOf(dialogues(400, 10));
  const flawed = set.truth.map((label, item) => (item < 800 ? 1 - label : label));
  const { low, high } = interval(set, [set.truth], [flawed])!;
  const margin = 1.96 * 100 * Math.sqrt((0.2 * 0.8) / 400);
  expect(Math.abs(low - (20 - margin))).toBeLessThan(0.5);
  expect(Math.abs(high - (20 + margin))).toBeLessThan(0.5);
});

test('systems are scored on the same draw, as a mean over their runs', () => {
  const set = testSetOf(dialogues(20, 4));
  const [run] = noisyRuns('run', set, 0.7, 1) as [Int32Array];
  const wrong = set.truth.map((label) => 1 - label);
  expect(interval(set, [run, run, run], [run])).toEqual({ low: 0, high: 0 });
  expect(interval(set, [set.truth, wrong], [wrong])).toEqual({ low: 50, high: 50 });
});

test('a draw that misses a rare class does not reward the system that never predicts it', () => {
  const chains = dialogues(10, 4);
  const truth = Array.from({ length: 40 }, (_, item) => (item === 0 ? 2 : item % 2));
  const set = testSetOf(chains, undefined, truth, ['con', 'pro', 'rare']);
  // Both miss the rare item and err on the same three others; only the wrong label differs.
  const erring = (label: number) =>
    truth.map((right, item) => (item === 0 ? 0 : item % 12 === 11 ? label : right));
  expect(interval(set, [erring(0)], [erring(2)])!.high).toBeLessThanOrEqual(0);
});

test('too few threads give no interval', () => {
  const set = testSetOf(dialogues(4, 50));
  expect(interval(set, [set.truth], noisyRuns('b', set, 0.5))).toBeNull();
});

test('with eight threads the interval still covers the truth about 95 times in 100', () => {
  const set = testSetOf(dialogues(8, 20));
  const random = createRandom('coverage');
  const equallyGood = () => {
    const accuracy = Array.from({ length: 8 }, () => 0.5 + 0.4 * random.uniform());
    return [
      set.truth.map((label, item) =>
        random.uniform() < accuracy[Math.floor(item / 20)]! ? label : 1 - label,
      ),
    ];
  };
  const intervals = Array.from({ length: 500 }, () => interval(set, equallyGood(), equallyGood(), 400)!);
  const coverage = intervals.filter(({ low, high }) => low <= 0 && high >= 0).length / 500;
  expect(coverage).toBeGreaterThan(0.92);
  expect(coverage).toBeLessThan(0.98);
});
