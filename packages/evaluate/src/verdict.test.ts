import { evaluationSchema } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { dialogues, noisyRuns, recordOf, type RecordOptions, testSetOf } from './experiment.fixture.ts';
import { scoreSystem, type SystemRecord } from './experiment.ts';
import { jointTest } from './joint-test.ts';
import { testSignificance } from './significance.ts';
import { threadBootstrap } from './thread-bootstrap.ts';
import { chooseBaseline, reachVerdict } from './verdict.ts';

const SET = testSetOf(dialogues(40, 10));

function judge(records: SystemRecord[], baselineName: string | null = null, set = SET) {
  const systems = records.map((record) => scoreSystem(record, set, null));
  const baseline = chooseBaseline(systems, baselineName);
  const settings = evaluationSchema.parse({ bootstrapRounds: 400 });
  const interval = threadBootstrap([{ systems, test: set }], settings.bootstrapRounds, settings.alpha);
  const joint = jointTest([{ systems, test: set }], settings.alpha);
  const { significance, compare } = testSignificance(systems, baseline, interval, joint, settings);
  return { ...significance, ...reachVerdict(systems, baselineName, compare) };
}

/** Unless told otherwise, it does as well on validation as on test. */
const system = (name: string, accuracy: number, options: RecordOptions = {}, runs = 5) =>
  recordOf(name, noisyRuns(name, SET, accuracy, runs), { validation: 100 * accuracy, ...options });

const single = system('single', 0.6, { input: 'single' });
const pair = system('pair', 0.7);
const users = system('tc+u', 0.85, { input: 'tc+u' });

test('a real gain is found, and its shuffled control shows where it comes from', () => {
  const shuffled = system('shuffled', 0.7, { input: 'tc+u', control: 'shuffled-authors' });
  expect(judge([single, pair, users, shuffled])).toMatchObject({
    baseline: 'pair',
    headline: 'tc+u',
    context: {
      system: 'tc+u',
      against: 'pair',
      outcome: 'better',
      supportedBy: ['aso', 'tTest', 'bootstrap'],
    },
    parent: { system: 'pair', against: 'single', outcome: 'better' },
    controls: [
      {
        system: 'shuffled',
        againstIntact: { against: 'tc+u', outcome: 'worse' },
        againstBaseline: { against: 'pair', outcome: 'unclear' },
      },
    ],
  });
});

test('systems are chosen on validation, whatever they score on test', () => {
  const lucky = system('tc', 0.95, { input: 'tc', validation: 60 });
  const chosen = system('tc+t', 0.55, { input: 'tc+t', validation: 80 });
  expect(judge([pair, lucky, chosen])).toMatchObject({
    headline: 'tc+t',
    context: { system: 'tc+t', outcome: 'worse' },
  });
});

test('a control or predictions made elsewhere are never the headline, but the n-gram model can be', () => {
  const control = system('no-text', 0.99, { input: 'tc+u', control: 'no-text' });
  const runs = [{ predicted: SET.truth, history: null }];
  const external = recordOf('oracle', [], { model: 'external', input: null, encoder: null, runs });
  const ngram = system('ngram', 0.8, { model: 'ngram', input: null, encoder: null }, 1);
  expect(judge([control, external, pair])).toMatchObject({ headline: 'pair', context: null });
  expect(judge([pair, ngram])).toMatchObject({ headline: 'ngram', context: null });
  expect(judge([external])).toMatchObject({ headline: null, baseline: null, againstBaseline: [] });
});

test('a larger encoder or more data is not taken for a gain from context', () => {
  const large = system('large', 0.9, { input: 'tc+u', encoder: 'large' });
  const same = system('tc', 0.7, { input: 'tc', settings: { learningRate: 1e-5 } });
  expect(judge([pair, large]).context).toBeNull();
  expect(judge([{ ...pair, trainShare: 0.1 }, users]).context).toBeNull();
  expect(judge([pair, large, same])).toMatchObject({
    headline: 'large',
    context: { system: 'tc', against: 'pair', outcome: 'unclear', differingSettings: ['learningRate'] },
  });
});

test('of two encoders, context is judged on the one with the best richer input, unless the baseline is named', () => {
  const systems = [
    system('pair-a', 0.71),
    system('tc-a', 0.71, { input: 'tc' }),
    system('pair-b', 0.7, { encoder: 'b' }),
    system('tc-b', 0.9, { input: 'tc', encoder: 'b' }),
  ];
  expect(judge(systems).context).toMatchObject({ system: 'tc-b', against: 'pair-b', outcome: 'better' });
  expect(judge(systems, 'pair-a').context).toMatchObject({ system: 'tc-a', against: 'pair-a' });
});

test('a gain from training settings is credited neither to context nor to structure', () => {
  const [short, long] = [{ settings: { maxEpochs: 4 } }, { settings: { maxEpochs: 8 } }];
  const [base, same] = [system('pair', 0.7, short), system('tc+u', 0.7, { input: 'tc+u', ...short })];
  const longer = system('longer', 0.8, { input: 'tc+u', ...long });
  const shuffled = system('shuffled', 0.7, { input: 'tc+u', control: 'shuffled-authors', ...short });
  const longerPair = system('longer pair', 0.8, long);
  const matched = { outcome: 'unclear', confounds: [] };
  expect(judge([base, same, longer, shuffled])).toMatchObject({
    headline: 'longer',
    context: { system: 'tc+u', against: 'pair', ...matched },
    controls: [{ againstIntact: { against: 'tc+u', ...matched } }],
  });
  expect(judge([base, longerPair, same, shuffled])).toMatchObject({
    baseline: 'longer pair',
    context: { against: 'pair', ...matched },
    controls: [{ againstBaseline: { against: 'pair', ...matched } }],
  });
  expect(judge([base, longer, shuffled])).toMatchObject({
    context: { system: 'longer', outcome: 'better', confounds: ['maxEpochs'] },
    controls: [{ againstIntact: { against: 'longer', confounds: ['maxEpochs'] } }],
  });
});

test.each<[RecordOptions, string[], string[]]>([
  [{ search: { grid: { dropout: [0.5, 0.1] } }, settings: { dropout: 0.5 } }, ['dropout'], []],
  [{ search: { grid: { dropout: [0.1, 0.3, 0.5] } }, settings: { dropout: 0.5 } }, ['dropout'], ['dropout']],
  [{ settings: { dropout: 0.5 } }, ['dropout'], ['dropout']],
  [{ settings: { dropout: 0.1, tokenBudget: 256 } }, ['tokenBudget'], []],
  [{ settings: { dropout: 0.1 }, maxTokens: 64 }, ['maxTokens'], ['maxTokens']],
])(
  'beside a tuned PAIR, %j differs in %j and is confounded by %j',
  (options, differingSettings, confounds) => {
    const tuned = system('pair', 0.7, {
      search: { grid: { dropout: [0.1, 0.5] } },
      settings: { dropout: 0.1 },
    });
    const { context } = judge([tuned, system('tc', 0.8, { input: 'tc', ...options })]);
    expect(context).toMatchObject({ differingSettings, confounds });
  },
);

test('context must beat SINGLE too where that ranks above PAIR', () => {
  expect(judge([single, pair, users]).contextAgainstSingle).toBeNull();
  expect(judge([system('single', 0.95, { input: 'single' }), pair, users])).toMatchObject({
    context: { against: 'pair', outcome: 'better' },
    contextAgainstSingle: { system: 'tc+u', against: 'single', outcome: 'worse' },
  });
});

test('a deterministic system is a constant, and K counts only what is tested over seeds', () => {
  const constant = (model: 'ngram' | 'majority', accuracy: number) =>
    system(model, accuracy, { model, input: null, encoder: null }, 1);
  const records = [
    constant('majority', 0.5),
    constant('ngram', 0.78),
    pair,
    users,
    system('once', 0.6, {}, 1),
  ];
  const { againstBaseline, allPairs } = judge(records, 'ngram');
  expect(againstBaseline).toMatchObject([
    { system: 'majority', outcome: 'worse', supportedBy: ['bootstrap'], aso: null, tTest: null },
    { system: 'pair', outcome: 'worse', corrections: 2, tTest: { df: 4 } },
    { system: 'tc+u', outcome: 'better', corrections: 2, supportedBy: ['aso', 'tTest', 'bootstrap'] },
    { system: 'once', outcome: 'too-few-runs' },
  ]);
  expect(allPairs.flatMap(({ tTest, corrections }) => (tTest ? corrections : []))).toEqual([5, 5, 5, 5, 5]);
});

test('context is measured against SINGLE where PAIR cannot serve, or on request', () => {
  expect(judge([single, users])).toMatchObject({ baseline: 'single', context: { against: 'single' } });
  expect(judge([single, pair])).toMatchObject({
    context: { system: 'pair', against: 'single' },
    parent: null,
  });
  expect(judge([single, pair, users], 'single').context).toMatchObject({ system: 'tc+u', against: 'single' });
  expect(judge([single, pair, users], 'tc+u').context).toMatchObject({ system: 'tc+u', against: 'pair' });
  expect(() => judge([single, pair], 'piar')).toThrow('Set significance.baseline to one of: single, pair.');
});

test('two runs or four threads are too few to say, however large the difference', () => {
  const { context } = judge([pair, system('tc+u', 0.99, { input: 'tc+u' }, 2)]);
  expect(context).toMatchObject({
    outcome: 'too-few-runs',
    aso: null,
    tTest: null,
    supportedBy: ['bootstrap'],
  });
  const fewThreads = judge([pair, users], null, testSetOf(dialogues(4, 100)));
  expect(fewThreads.context).toMatchObject({ outcome: 'too-few-threads', bootstrap: null });
});

test("Bonferroni's K is the number of comparisons in the table", () => {
  const { againstBaseline, allPairs } = judge([single, pair, system('tc', 0.74, { input: 'tc' }), users]);
  expect(againstBaseline.map(({ corrections }) => corrections)).toEqual([3, 3, 3]);
  expect(allPairs.map(({ corrections }) => corrections)).toEqual([6, 6, 6, 6, 6, 6]);
  for (const { tTest, corrections } of [...againstBaseline, ...allPairs]) {
    expect(tTest!.adjustedP).toBe(Math.min(1, tTest!.p * corrections));
  }
  const close = judge([single, pair, system('tc', 0.72, { input: 'tc' }), users]);
  const [ofThree, ofSix] = [close.againstBaseline[1]!, close.allPairs[2]!];
  expect(ofSix).toMatchObject({ system: ofThree.system, against: ofThree.against });
  expect(ofSix.aso!.epsilonMin).toBeGreaterThan(ofThree.aso!.epsilonMin);
});

test('a pair reads the same both ways round', () => {
  const { againstBaseline, parent } = judge([system('single', 0.69, { input: 'single' }), pair, users]);
  const { difference, aso, tTest, bootstrap } = againstBaseline[0]!;
  expect(parent).toMatchObject({
    difference: -difference,
    aso: { epsilonMin: aso!.reverseEpsilonMin, reverseEpsilonMin: aso!.epsilonMin },
    tTest: { adjustedP: tTest!.adjustedP },
    bootstrap: { low: -bootstrap!.high, high: -bootstrap!.low },
  });
});

test('systems that all predict one class do not differ', () => {
  const constant = (name: string, runs: number, options?: RecordOptions) =>
    recordOf(name, new Array<Int32Array>(runs).fill(SET.truth.map(() => 0)), options);
  expect(judge([constant('pair', 3), constant('tc', 7, { input: 'tc' })]).context).toMatchObject({
    difference: 0,
    outcome: 'unclear',
    supportedBy: [],
  });
});

test('luck with the test threads fools the tests over seeds, but not the verdict', () => {
  // Two equally good systems. Each has its own good and bad threads, which all of its seeds share.
  const random = createRandom('no gain');
  const equallyGood = () => {
    const accuracy = Array.from({ length: 40 }, () => 0.5 + 0.4 * random.uniform());
    const right = SET.truth.map((_, item) => Number(random.uniform() < accuracy[Math.floor(item / 10)]!));
    const run = () =>
      SET.truth.map((label, item) => (right[item] === Number(random.uniform() > 0.05) ? label : 1 - label));
    return Array.from({ length: 5 }, run);
  };
  const findings = Array.from(
    { length: 200 },
    () => judge([recordOf('pair', equallyGood()), recordOf('tc', equallyGood(), { input: 'tc' })]).context!,
  );
  const gains = {
    aso: findings.filter(({ aso }) => aso!.result === 'better').length,
    tTest: findings.filter(({ tTest }) => tTest!.result === 'better').length,
    verdict: findings.filter(({ outcome }) => outcome === 'better').length,
  };
  expect(Math.min(gains.aso, gains.tTest)).toBeGreaterThan(40);
  // 2.5% of 200 are expected.
  expect(gains.verdict).toBeLessThanOrEqual(10);
});

const NO_ENCODER = { input: null, encoder: null };
const structure = (accuracy: number) =>
  system('structure', accuracy, { model: 'structure', ...NO_ENCODER }, 1);
const combined = (name: string, accuracy: number, members: string[], options: RecordOptions = {}) =>
  system(name, accuracy, { model: 'combined', members, ...NO_ENCODER, ...options }, options.oneRun ? 1 : 5);
const ngram = system('ngram', 0.6, { model: 'ngram', ...NO_ENCODER }, 1);

test('roles and structure count as context, and structure alone only where it leads', () => {
  const roles = system('roles', 0.85, { input: 'pair+roles' });
  expect(judge([pair, roles]).context).toMatchObject({ system: 'roles', against: 'pair', outcome: 'better' });
  expect(judge([pair, structure(0.85)]).context).toMatchObject({ system: 'structure', against: 'pair' });
  expect(judge([pair, structure(0.55)]).context).toBeNull();
  expect(judge([pair, structure(0.75), roles]).context).toMatchObject({ system: 'roles' });
  expect(
    judge([pair, structure(0.75), system('ngram', 0.8, { model: 'ngram', ...NO_ENCODER }, 1)]).context,
  ).toBeNull();
});

test('a structure that leads is tested against the best of the text alone, and one that ties is not tested', () => {
  const rows = [pair, ngram, combined('text', 0.8, ['pair', 'ngram'])];
  expect(judge([structure(0.9), ...rows]).context).toMatchObject({
    system: 'structure',
    against: 'text',
    confounds: [],
  });
  const tied = { validation: 100 };
  expect(
    judge([
      system('structure', 0.9, { model: 'structure', ...NO_ENCODER, ...tied }, 1),
      ...rows,
      combined('all', 0.9, ['pair', 'ngram', 'structure'], tied),
    ]).context,
  ).toMatchObject({ system: 'all', against: 'text' });
});

test('a combined system is tested against a combined one, or else its balance is a confound', () => {
  const rows = [pair, structure(0.55), combined('both', 0.85, ['pair', 'structure'])];
  expect(judge(rows).context).toMatchObject({ system: 'both', against: 'pair', confounds: ['balance'] });
  expect(judge([...rows, combined('text', 0.7, ['pair'])]).context).toMatchObject({
    system: 'both',
    against: 'text',
    outcome: 'better',
    confounds: [],
  });
});

test('a combined system must beat the message alone too, where that leads', () => {
  const rows = [system('single', 0.9, { input: 'single' }), pair, ngram, structure(0.55)];
  const [text, all] = [
    combined('text', 0.7, ['pair', 'ngram']),
    combined('all', 0.8, ['pair', 'ngram', 'structure']),
  ];
  expect(judge([...rows, text, all]).contextAgainstSingle).toMatchObject({
    system: 'all',
    against: 'single',
    outcome: 'worse',
  });
});

test('an input that leaves out the parent is not beyond it', () => {
  expect(judge([pair, system('meta', 0.6, { input: 'single+meta' })]).context).toBeNull();
});

test('the luck of a seed that both sides share is not counted against a gain', () => {
  const own = [0.6, 0.7, 0.8].map((accuracy) => noisyRuns(`at ${accuracy}`, SET, accuracy, 1)[0]!);
  const mended = own.map((run) => run.map((label, item) => (item % 5 === 0 ? SET.truth[item]! : label)));
  const rows = (member: string) => [
    pair,
    system('near', 0.6, { input: 'near' }),
    structure(0.55),
    recordOf('text', own, { model: 'combined', members: ['pair'], ...NO_ENCODER, validation: 80 }),
    recordOf('both', mended, {
      model: 'combined',
      members: [member, 'structure'],
      ...NO_ENCODER,
      validation: 90,
    }),
  ];
  expect(judge(rows('pair')).context).toMatchObject({ system: 'both', against: 'text', outcome: 'better' });
  expect(judge(rows('near')).context).toMatchObject({ system: 'both', against: 'text', outcome: 'unclear' });
});

test("a combined system is tested against the PAIR that has its member's settings", () => {
  const longer = system('longer', 0.7, { settings: { maxEpochs: 9 }, validation: 60 });
  const both = combined('both', 0.9, ['longer', 'structure']);
  expect(
    judge([
      pair,
      longer,
      structure(0.55),
      both,
      combined('text', 0.6, ['longer']),
      combined('other', 0.7, ['pair']),
    ]).context,
  ).toMatchObject({
    against: 'text',
    confounds: [],
  });
});
