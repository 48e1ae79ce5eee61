import { expect, test } from 'vitest';
import type { Example } from './examples.ts';
import { classWeights, epochBatches, type Sampling } from './sampling.ts';

const train = [400, 50, 101].flatMap((length, target) =>
  Array.from({ length }, () => ({ tokens: Int32Array.of(0), label: String(target) })),
);
const CLASSES = ['0', '1', '2'];
const counts = (items: Example[]) =>
  CLASSES.map((name) => items.filter(({ label }) => label === name).length);
const itemsOf = (sampling: Sampling, epoch: number) =>
  epochBatches(train, { sampling, batchSize: 32 }, 1, epoch).flat();

test.each([
  ['full', 551],
  ['class-weighted', 551],
  ['half', 275],
  ['undersampled', 150],
] as const)('a %s epoch has %i distinct items, drawn afresh each time', (sampling, size) => {
  const [first, second] = [1, 2].map((epoch) => itemsOf(sampling, epoch));
  expect([first!.length, new Set(first).size]).toEqual([size, size]);
  expect(first!.filter((item, i) => item === second![i]).length).toBeLessThan(size / 10);
});

test.each(['half', 'undersampled'] as const)('each %s epoch has items that the last had not', (sampling) => {
  const [first, second] = [1, 2].map((epoch) => itemsOf(sampling, epoch));
  expect(new Set([...first!, ...second!]).size).toBeGreaterThan(1.3 * first!.length);
});

test('an undersampled epoch is balanced from start to end', () => {
  const epoch = itemsOf('undersampled', 1);
  expect(counts(epoch)).toEqual([50, 50, 50]);
  expect(Math.min(...counts(epoch.slice(100)))).toBeGreaterThan(8);
});

test('undersampling weights only the validation loss, and class weighting both', () => {
  const inverse = [1 / 400, 1 / 50, 1 / 101];
  expect(CLASSES.map(classWeights(train, 'undersampled', 'train'))).toEqual([1, 1, 1]);
  expect(CLASSES.map(classWeights(train, 'undersampled', 'validation'))).toEqual(inverse);
  expect(CLASSES.map(classWeights(train, 'class-weighted', 'train'))).toEqual(inverse);
  expect(CLASSES.map(classWeights(train, 'half', 'validation'))).toEqual([1, 1, 1]);
});
