import { expect, test } from 'vitest';
import { describeChanges } from './reasons.ts';

const TASK = {
  kind: 'train',
  code: 'a',
  settings: { seed: 1, train: { dropout: 0.1, maxEpochs: null } },
  inputs: { weights: 'w', parts: ['x', 'y'] },
};
const NAMES = { weights: 'encoder/bert:weights', parts: ['first', 'second'] };
const reason = (change: object) => describeChanges(TASK, { ...TASK, ...change }, NAMES);

test('the code, a setting and an input are each named', () => {
  expect(reason({ code: 'b' })).toBe('the code of train or one of its libraries changed');
  expect(
    reason({
      settings: { train: { maxEpochs: 2, dropout: 0.1 }, seed: 1 },
      inputs: { weights: 'v', parts: ['x', 'z'] },
    }),
  ).toBe('settings changed: train.maxEpochs (null -> 2); inputs changed: encoder/bert:weights, second');
});

test('what was added or removed is named, and long lists and values are cut', () => {
  expect(reason({ inputs: { weights: 'w', parts: ['x'] } })).toBe('inputs changed: second');
  expect(reason({ settings: { title: 'x'.repeat(50), constructor: 1, b: 2 } })).toBe(
    'settings changed: title, constructor (unset -> 1), b (unset -> 2) and 2 more',
  );
});
