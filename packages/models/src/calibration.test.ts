import { decide, joinLabel, labelSpace, type LabelSpace, SINGLE_LABEL } from '@threadwise/contracts';
import { createRandom } from '@threadwise/random';
import { expect, test } from 'vitest';
import { calibrate, fitCalibration } from './calibration.ts';
import { probabilities } from './probabilities.ts';

const CLASSES = labelSpace(SINGLE_LABEL, 'relevance', ['a', 'b', 'c']);
const LABELS = labelSpace({ task: 'multilabel', targets: [] }, 'relevance', ['["a","b","c"]']);
const TARGETS = labelSpace({ task: 'multi-target', targets: ['x', 'y'] }, 'relevance', [
  '["a","a"]',
  '["b","b"]',
]);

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
])('finds the temperature $temperature of $space.kind, and changes no label', ({ space, ...planted }) => {
  const items = simulate(space, planted.columns, (z) => z * planted.temperature);
  const calibration = fitCalibration(space, items);
  expect(calibration.temperature / planted.temperature).toBeCloseTo(1, 1);
  expect(calibration.biases).toEqual(Array(planted.columns).fill(0));
  expect(items.map((item) => decide(space, calibrate(space, calibration, item.probabilities)))).toEqual(
    items.map((item) => decide(space, item.probabilities)),
  );
});

test('undoes the shift that class weights give each label', () => {
  const shifts = [1, 0, -2];
  const { temperature, biases } = fitCalibration(
    LABELS,
    simulate(LABELS, 3, (z, i) => 2 * (z + shifts[i]!)),
  );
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
    const calibrated = calibrate(space, fitCalibration(space, items), [1, 0, 0]);
    expect(calibrated.every((p) => p >= 0 && p <= 1)).toBe(true);
    if (truth === 'b') expect(calibrated[0]).toBeLessThan(0.5);
  }
});

test('learns nothing from a class that the model lacks', () => {
  const items = [{ truth: 'unseen', probabilities: [0.8, 0.1, 0.1] }];
  expect(fitCalibration(CLASSES, items)).toEqual({ temperature: 1, biases: [0, 0, 0] });
});
