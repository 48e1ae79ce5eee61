import type { Facts, TaskRecord } from '@threadwise/store';
import { expect, test } from 'vitest';
import { recordedRates } from './estimates.ts';

function record(facts: Facts, config = 'ours'): TaskRecord {
  const ingredients = { kind: 'train', code: '', settings: facts, inputs: { pretrained: { config } } };
  return { ingredients, outputs: [], facts, log: [] };
}

const RECORDS = [
  record({ device: 'cpu', tokensPerSecond: 1 }),
  record({ device: 'cuda', tokensPerSecond: 2 }),
  record({ device: 'cuda', tokensPerSecond: 3, from: 'remote' }),
  record({ device: 'cuda', tokensPerSecond: 4 }, 'another'),
];

test.each([
  ['auto', [1, 2]],
  ['cpu', [1]],
  ['cuda', [2]],
  ['cuda:1', [2]],
] as const)("with device: %s, the rates of this encoder's own runs are %j", (device, rates) => {
  expect(recordedRates(RECORDS, device, 'ours')).toEqual(rates);
});
