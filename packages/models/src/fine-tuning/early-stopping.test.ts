import { expect, test } from 'vitest';
import { bestEpoch, outOfPatience } from './early-stopping.ts';

const epochs = [
  [0.9, 40],
  [0.5, 45],
  [0.5, 50],
  [0.7, 50],
].map(([loss, f1]) => ({ steps: 1, trainLoss: 0, validationLoss: loss!, validationScore: f1! }));

test('only a strictly better score replaces the kept epoch', () => {
  expect([bestEpoch(epochs, 'loss'), bestEpoch(epochs, 'score')]).toEqual([1, 2]);
});

test('training stops after `patience` epochs without one', () => {
  expect(outOfPatience(epochs.slice(0, 3), { selectBy: 'loss', patience: 2 })).toBe(false);
  expect(outOfPatience(epochs, { selectBy: 'loss', patience: 2 })).toBe(true);
  expect(outOfPatience(epochs, { selectBy: 'score', patience: 2 })).toBe(false);
});
