import { type Contrast, evaluationSchema } from '@threadwise/contracts';
import { mean } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { type System, testScores } from './experiment.ts';
import { jointTest } from './joint-test.ts';
import { testSignificance } from './significance.ts';
import { type Scenario, simulateSystems, threadsOf } from './simulation.fixture.ts';
import { spread } from './spread.ts';
import { tTest } from './t-test.ts';
import { threadBootstrap } from './thread-bootstrap.ts';
import { chooseBaseline, reachVerdict } from './verdict.ts';

/** Set it to print the table of docs/reading-the-results.md, from this many experiments a cell. */
const FOR_THE_DOCS = Number(process.env.THREADWISE_SIMULATIONS ?? 0);
const SETTINGS = evaluationSchema.parse({});

const EVEN = new Array<number>(100).fill(10);
const SCENARIOS = {
  'even threads': { threads: EVEN },
  'one thread of half the items': { threads: [500, ...new Array<number>(100).fill(5)], threadLuck: 6 },
  'threads of 222 items down to 4': {
    threads: Array.from({ length: 50 }, (_, i) => Math.round(222.3 / (i + 1))),
    threadLuck: 6,
  },
  'only one input gains': { threads: EVEN, gainers: ['tc+u'] },
  'a seed deviation of 1.5': { threads: EVEN, seedLuck: 1.24 },
  'a seed deviation of 3': { threads: EVEN, seedLuck: 2.88 },
} satisfies Record<string, Omit<Scenario, 'gain'>>;

/** Percents of experiments in which a gain is claimed, and means over them. */
function measure(name: keyof typeof SCENARIOS, gain: number, experiments: number) {
  const scenario = { ...SCENARIOS[name], gain };
  const set = threadsOf(scenario.threads);
  const random = createRandom('power', name, gain);
  const all = Array.from({ length: experiments }, () => {
    const systems = simulateSystems(scenario, set, random);
    const testJointly = jointTest([{ systems, test: set }], SETTINGS.alpha);
    // The tables' tests would take far longer, and have no say.
    const compare = (a: System, b: System) => ({ system: a.name, against: b.name }) as Contrast;
    const context = reachVerdict(systems, null, compare).context!;
    const [a, b] = [context.system, context.against].map((row) => systems.find((one) => one.name === row)!);
    const joint = testJointly(a!, b!)!;
    const { t, p } = tTest(testScores(a!), testScores(b!));
    return {
      verdict: 100 * Number(joint.result === 'better'),
      correctedTTest: 100 * Number(t! > 0 && p * (systems.length - 1) < SETTINGS.alpha),
      detectable: joint.detectable.now,
      seedVariance: spread(testScores(b!)).sd ** 2,
    };
  });
  const over = (key: keyof (typeof all)[number]) => mean(all.map((one) => one[key]));
  return {
    verdict: over('verdict'),
    correctedTTest: over('correctedTTest'),
    detectable: over('detectable'),
    seedDeviation: Math.sqrt(over('seedVariance')),
  };
}

test('a gain of 3 points is found half of the time, and one of 5 nine times in ten', () => {
  const three = measure('even threads', 3, 300);
  expect(three.seedDeviation).toBeCloseTo(1.2, 1);
  expect(three.verdict).toBeGreaterThanOrEqual(50);
  expect(measure('even threads', 5, 300).verdict).toBeGreaterThanOrEqual(90);
});

test.each(['even threads', 'one thread of half the items', 'threads of 222 items down to 4'] as const)(
  'with no gain and %s, one is claimed at most 5 times in 100',
  (name) => {
    expect(measure(name, 0, 300).verdict).toBeLessThanOrEqual(5);
  },
);

test("the joint test alone gives the verdict, and the tables keep their three tests' outcome", () => {
  const set = threadsOf(EVEN);
  const random = createRandom('tables');
  const outcomes = Array.from({ length: 4 }, () => {
    const systems = simulateSystems({ threads: EVEN, gain: 4 }, set, random);
    const subsets = [{ systems, test: set }];
    const { significance, compare } = testSignificance(
      systems,
      chooseBaseline(systems, null),
      threadBootstrap(subsets, 200, SETTINGS.alpha),
      jointTest(subsets, SETTINGS.alpha),
      SETTINGS,
    );
    const context = reachVerdict(systems, null, compare).context!;
    const { outcome, ...tests } = significance.againstBaseline.find(
      ({ system }) => system === context.system,
    )!;
    expect(context).toMatchObject({ ...tests, outcome: context.joint!.result });
    return [context.outcome, outcome];
  });
  expect(outcomes).toContainEqual(['better', 'unclear']);
});

test.runIf(FOR_THE_DOCS > 0)(
  'in every scenario, a larger gain is found more often',
  () => {
    for (const name of Object.keys(SCENARIOS) as (keyof typeof SCENARIOS)[]) {
      const [none, three, five] = [0, 3, 5].map((gain) => measure(name, gain, FOR_THE_DOCS));
      console.log(name, JSON.stringify({ none, three, five }));
      expect(three!.verdict).toBeGreaterThan(none!.verdict);
      expect(five!.verdict).toBeGreaterThan(three!.verdict);
    }
  },
  3_600_000,
);
