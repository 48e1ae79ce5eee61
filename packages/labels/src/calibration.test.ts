import { type Calibration, type LabelSpace, SINGLE_LABEL } from '@threadwise/contracts';
import { mean } from '@threadwise/lists';
import { createRandom } from '@threadwise/random';
import { describe, expect, test } from 'vitest';
import { calibrate, fitCalibration } from './calibration.ts';
import { joinLabel } from './label-parts.ts';
import { decide, indicators, labelSpace } from './label-space.ts';
import { probabilities } from './probabilities.ts';
import type { Training } from './training-shares.ts';

const CLASSES = labelSpace(SINGLE_LABEL, 'relevance', ['a', 'b', 'c']);
const LABELS = labelSpace({ task: 'multilabel', targets: [] }, 'relevance', ['["a","b","c"]']);
const TARGETS = labelSpace({ task: 'multi-target', targets: ['x', 'y'] }, 'relevance', [
  '["a","a"]',
  '["b","b"]',
]);

/** Of an encoder on these items. */
function trainedOn(items: readonly { truth: string }[], sampling = 'full'): Training {
  const counts = new Map<string, number>();
  for (const { truth } of items) counts.set(truth, (counts.get(truth) ?? 0) + 1);
  const labels = Array.from(counts, ([label, items]) => ({ label, items }));
  return { kind: 'encoder', settings: { sampling }, labels };
}

/** Labels drawn from logits z, and a model that gives `distort(z)`. */
function simulate(space: LabelSpace, columns: number, distort: (z: number, column: number) => number) {
  const random = createRandom(1, 'calibration');
  const gumbel = () => -Math.log(-Math.log(random.uniform()));
  return Array.from({ length: 4000 }, () => {
    const z = Array.from({ length: columns }, () => 1.5 * random.normal());
    const noisy = z.map((logit) => logit + gumbel() - (space.kind === 'labels' ? gumbel() : 0));
    return {
      truth: decide(space, probabilities(space, noisy)),
      probabilities: probabilities(space, z.map(distort)),
    };
  });
}

test.each([
  { space: CLASSES, columns: 3, temperature: 3 },
  { space: CLASSES, columns: 3, temperature: 0.4 },
  { space: TARGETS, columns: 4, temperature: 2 },
])(
  'finds the temperature $temperature of $space.kind, and no shift where there is none',
  ({ space, ...planted }) => {
    const items = simulate(space, planted.columns, (z) => z * planted.temperature);
    const calibration = fitCalibration(space, items, trainedOn(items));
    expect(calibration.temperature / planted.temperature).toBeCloseTo(1, 1);
    const { biases } = calibration;
    expect(Math.abs(biases[0]! - biases[1]!)).toBeLessThan(0.15);
  },
);

test('undoes the shift that class weights give each label', () => {
  const shifts = [1, 0, -2];
  const items = simulate(LABELS, 3, (z, i) => 2 * (z + shifts[i]!));
  const { temperature, biases } = fitCalibration(LABELS, items, trainedOn(items));
  expect(temperature / 2).toBeCloseTo(1, 1);
  biases.forEach((bias, i) => expect(Math.abs(bias + shifts[i]!)).toBeLessThan(0.15));
});

test('stays finite on certain predictions, right or wrong, and with a label that never occurs', () => {
  for (const [space, truth] of [
    [CLASSES, 'a'],
    [CLASSES, 'b'],
    [LABELS, joinLabel(LABELS.labelling, ['a'])],
    [LABELS, joinLabel(LABELS.labelling, ['b'])],
  ] as const) {
    const items = Array.from({ length: 50 }, () => ({ truth, probabilities: [1, 0, 0] }));
    const calibrated = calibrate(space, fitCalibration(space, items, trainedOn(items)), [1, 0, 0]);
    expect(calibrated.every((p) => p >= 0 && p <= 1)).toBe(true);
    if (truth === 'b') expect(calibrated[0]).toBeLessThan(0.5);
  }
});

test('learns nothing from a class that the model lacks', () => {
  const items = [{ truth: 'unseen', probabilities: [0.8, 0.1, 0.1] }];
  const training = trainedOn([{ truth: 'a' }, { truth: 'a' }, { truth: 'b' }, { truth: 'c' }]);
  const calibration = fitCalibration(CLASSES, items, training);
  expect(calibration).toEqual({
    temperature: 1,
    biases: [0, 0, 0].map((b) => expect.closeTo(b, 9) as number),
  });
});

const SETS = { task: 'multilabel' as const, targets: [] };
const SKEWED = {
  classes: [CLASSES, { a: 0.8, b: 0.15, c: 0.05 }],
  powerset: [
    labelSpace(SETS, 'powerset', ['["a"]', '["a","b"]', '[]']),
    { '[]': 0.8, '["a"]': 0.15, '["a","b"]': 0.05 },
  ],
  labels: [labelSpace(SETS, 'relevance', ['["a","b"]']), { '[]': 0.8, '["a"]': 0.15, '["a","b"]': 0.05 }],
  targets: [TARGETS, { '["a","a"]': 0.8, '["b","a"]': 0.15, '["b","b"]': 0.05 }],
} as const;

/**
 * Items in these shares, each with a noisy sign of its label, and the probabilities of a model that has learnt the
 * signs with every label weighted alike. `squash` stands for the tanh of double-softmax.
 */
function weighted(
  space: LabelSpace,
  shares: object,
  count: number,
  signal: number,
  squash = false,
  seed = 0,
) {
  const random = createRandom(seed, 'weighted', count);
  const whole = labelSpace(space.labelling, 'powerset', Object.keys(shares)) as typeof CLASSES & {
    kind: 'classes';
  };
  return Object.entries(shares).flatMap(([truth, share]) =>
    Array.from({ length: Math.round(count * (share as number)) }, () => {
      const z = whole.classes.map((label) => signal * (signal * Number(label === truth) + random.normal()));
      const posterior = probabilities(whole, squash ? z.map((logit) => Math.tanh(logit - mean(z))) : z);
      const on = whole.classes.map((label) => indicators(space, label));
      return {
        truth,
        probabilities: on[0]!.map((_, column) =>
          on.reduce((p, row, k) => p + row[column]! * posterior[k]!, 0),
        ),
      };
    }),
  );
}

/** The largest gap between a column's mean probability and its share. */
function gapOf(space: LabelSpace, items: ReturnType<typeof weighted>, calibration?: Calibration): number {
  const rows = items.map((item) =>
    calibration ? calibrate(space, calibration, item.probabilities) : item.probabilities,
  );
  const gaps = rows[0]!.map((_, i) =>
    mean(items.map(({ truth }, at) => rows[at]![i]! - indicators(space, truth)[i]!)),
  );
  return Math.max(...gaps.map(Math.abs));
}

describe.each(Object.entries(SKEWED))('after balanced training, with %s', (_, [space, shares]) => {
  const [common, middling, rare] = Object.keys(shares) as [string, string, string];
  const squashes = space.kind === 'classes' ? [false, true] : [false];
  const models = [0.3, 1, 2].flatMap((signal) => squashes.map((squash) => ({ signal, squash })));

  test.each(models)(
    'new data has means near its shares, however few are held out: %j',
    ({ signal, squash }) => {
      const fresh = weighted(space, shares, 2000, signal, squash);
      expect(gapOf(space, fresh)).toBeGreaterThan(0.06);
      for (const [heldOutShares, count] of [
        [shares, 600],
        [shares, 40],
        [{ [common]: 0.85, [middling]: 0.15, [rare]: 0 }, 40],
      ] as const) {
        // One draw of 40 items may be unlucky, so this is the usual gap.
        const gaps = Array.from({ length: count > 40 ? 1 : 12 }, (_, seed) => {
          const heldOut = weighted(space, heldOutShares, count, signal, squash, seed);
          return gapOf(space, fresh, fitCalibration(space, heldOut, trainedOn(fresh, 'undersampled')));
        });
        expect(mean(gaps), JSON.stringify([heldOutShares, count])).toBeLessThan(0.03);
      }
    },
  );

  test('many held-out items have means near their own shares, where those of training differ', () => {
    const heldOut = weighted(space, { [common]: 0.68, [middling]: 0.2, [rare]: 0.12 }, 1000, 0.3);
    const training = trainedOn(weighted(space, shares, 4000, 0.3), 'class-weighted');
    expect(gapOf(space, heldOut, fitCalibration(space, heldOut, training))).toBeLessThan(0.03);
  });
});

test.each<Omit<Training, 'labels'> & { raw: number }>([
  { kind: 'ngram', settings: {}, raw: 0.5 },
  { kind: 'logistic', settings: {}, raw: 0.5 },
  { kind: 'encoder', settings: { sampling: 'class-weighted' }, raw: 0.5 },
  { kind: 'encoder', settings: { sampling: 'half' }, raw: 0.05 },
  { kind: 'fasttext', settings: {}, raw: 0.05 },
  { kind: 'mtl', settings: {}, raw: 0.05 },
])('with nothing held out, a $kind that knows nothing gives the shares of training', ({ raw, ...model }) => {
  const space = labelSpace(SINGLE_LABEL, 'relevance', ['a', 'b']);
  const labels = [
    { label: 'a', items: 50 },
    { label: 'b', items: 950 },
  ];
  const calibration = fitCalibration(space, [], { ...model, labels });
  expect(calibrate(space, calibration, [raw, 1 - raw])[0]).toBeCloseTo(0.05, 2);
});
