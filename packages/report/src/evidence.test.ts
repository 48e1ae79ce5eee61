import type { Contrast, JointTest, Results } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { evidence, gap, unlikeTables } from './evidence.ts';

type Result = JointTest['result'];

const RESULTS = { significance: { intervalPercent: 95 }, data: { hasReplies: true } } as Results;

/** `inTables` is what ASO, the t-test and the bootstrap say. */
function contrast(outcome: Result, joint: Partial<JointTest> = {}, inTables = [outcome, outcome, outcome]) {
  const [aso, tTest, bootstrap] = inTables.map((result) => ({ result, low: 1, high: 3 }));
  return {
    system: 'last3+roles',
    against: 'pair',
    difference: 2,
    outcome,
    aso,
    tTest,
    bootstrap,
    joint: {
      low: -1,
      high: 5,
      standardError: 1.4,
      p: 0.2,
      result: outcome,
      variance: { threads: 0.2, seeds: 1.5, both: 0.3 },
      detectable: { now: 4.2, twiceTheSeeds: 3, twiceTheThreads: 3.9 },
      needs: 'seeds',
      ...joint,
    },
  } as unknown as Contrast;
}

test("the interval that is given is the verdict's, not the bootstrap's", () => {
  expect(gap(contrast('unclear'), RESULTS)).toContain('(95% interval −1.0 to +5.0)');
});

test.each<[Partial<JointTest>, RegExp]>([
  [
    {},
    /of 4\.2 points would be found .* More seeds .* down to 3\.0 points, and twice the test threads to 3\.9\.$/,
  ],
  [
    { needs: 'threads', detectable: { now: 4.2, twiceTheSeeds: 4, twiceTheThreads: 3.1 } },
    /More test threads .* down to 3\.1 points, and twice the seeds to 4\.0\.$/,
  ],
  [
    { needs: 'threads', variance: { threads: 2, seeds: 0, both: 0 } },
    /^No seed changes .* Twice the test threads would bring that down to 3\.9 points\.$/,
  ],
  [{ standardError: 0, p: 1 }, /\(p = 1\.000\)\.$/],
])('an unclear outcome says what could have been seen, and what would help: %j', (joint, expected) => {
  expect(evidence(contrast('unclear', joint), RESULTS)).toMatch(expected);
});

test('a clear outcome asks for nothing more', () => {
  expect(evidence(contrast('better', { p: 0.01 }), RESULTS)).toBe(
    'The interval allows for other seeds and other test threads together (p = 0.010).',
  );
});

test('where the tables read otherwise, the answer says why', () => {
  const said = (outcome: Result, ...inTables: Result[]) =>
    unlikeTables([contrast(outcome, {}, inTables)], RESULTS);
  expect(said('better', 'better', 'better', 'better')).toBeNull();
  expect(said('unclear', 'unclear', 'unclear', 'unclear')).toBeNull();
  expect(said('better', 'better', 'unclear', 'better')).toMatch(
    /^The tests in the tables do not all find the difference for last3\+roles against pair\..* needs no correction\.$/,
  );
  expect(said('unclear', 'unclear', 'unclear', 'better')).toMatch(
    /^A test in the tables finds a difference for last3\+roles against pair, .* allows for all that varies\.$/,
  );
});
