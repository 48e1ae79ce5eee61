import type { Random } from '@threadwise/random';
import { chainOf, historyOf, recordOf, testSetOf } from './experiment.fixture.ts';
import { scoreSystem, type System, type TestSet } from './experiment.ts';

const CHAIN_INPUTS = ['tc', 'tc+t', 'tc+u', 'tc+u+t'] as const;
const ACCURACY = 70;
/** The shares of items whose difficulty is a system's own, and a run's own. Two runs then disagree on 14% of items. */
const [OWN_TO_SYSTEM, OWN_TO_RUN] = [0.15, 0.184];

/** In points of accuracy, which with two balanced classes are points of macro-F1. */
export interface Scenario {
  /** The items of each thread, on validation and on test alike. */
  threads: number[];
  gain: number;
  /** The inputs that have the gain. By default, all four that read the chain. */
  gainers?: readonly string[];
  /**
   * The deviation of a run's skill, which it has on validation and on test alike. With the noise of 1,000 items, the
   * default makes a system's test scores deviate by 1.2.
   */
  seedLuck?: number;
  /** The deviation of a system's skill from thread to thread, which all its runs share. */
  threadLuck?: number;
  seeds?: number;
  bestOf?: number;
}

export function threadsOf(sizes: readonly number[]): TestSet {
  return testSetOf(
    sizes.map((items, thread) =>
      chainOf(
        `t${thread}`,
        Array.from({ length: items + 1 }, (_, depth) => depth % 2),
      ),
    ),
  );
}

/** The paper's six inputs. A run gets an item right if its skill on that thread is above the item's difficulty. */
export function simulateSystems(scenario: Scenario, test: TestSet, random: Random): System[] {
  const { threads, gain, gainers = CHAIN_INPUTS, seedLuck = 0.86, threadLuck = 3 } = scenario;
  const { seeds = 3, bestOf = null } = scenario;
  const { truth, conversations } = test;
  // One draw decides both whether a difficulty is replaced, and by what.
  const redrawn = (difficulties: Float64Array, share: number) =>
    difficulties.map((difficulty) => {
      const draw = random.uniform();
      return draw < share ? (100 * draw) / share : difficulty;
    });
  const splits = ['validation', 'test'].map(() => redrawn(new Float64Array(truth.length), 1));

  return (['single', 'pair', ...CHAIN_INPUTS] as const).map((input) => {
    const [onValidation, onTest] = splits.map((shared) => {
      const difficulties = redrawn(shared, OWN_TO_SYSTEM);
      const luck = threads.map(() => threadLuck * random.normal());
      return (skill: number) => {
        const own = redrawn(difficulties, OWN_TO_RUN);
        return truth.map((label, i) => (own[i]! < skill + luck[conversations[i]!]! ? label : 1 - label));
      };
    });
    const level = ACCURACY + (input === 'single' ? -5 : gainers.some((one) => one === input) ? gain : 0);
    const runs = Array.from({ length: seeds }, (_, seed) => {
      const skill = level + seedLuck * random.normal();
      const right = onValidation!(skill).reduce((count, label, i) => count + Number(label === truth[i]), 0);
      return { predicted: onTest!(skill), history: historyOf((100 * right) / truth.length, seed) };
    });
    return scoreSystem(recordOf(input, [], { input, runs }), test, bestOf);
  });
}
