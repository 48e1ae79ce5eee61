import type { PlannedTask } from '@threadwise/runner';
import { expect, test } from 'vitest';
import { describeCost, describePlan } from './plan.ts';

const task = (id: string, state: PlannedTask['state'], more: Partial<PlannedTask> = {}): PlannedTask => ({
  id,
  kind: 'train',
  stage: 'train',
  state,
  reason: 'why',
  tokens: 0,
  seconds: 0,
  bytes: 0,
  ...more,
});

test('a plan lists what is not cached, the moves, and totals that own up to what is unknown', () => {
  const text = describePlan({
    tasks: [
      task('ingest', 'cached'),
      task('train/a', 'run', { tokens: 999_700, seconds: 4000, bytes: 499e6 }),
      task('train/b', 'run', { seconds: 4000, bytes: 1e9, reason: 'a\x1b[2J' }),
      task('report', 'waits', { kind: 'report', seconds: null, bytes: null }),
    ],
    moves: [{ from: 'train', to: 'test', items: ['a', 'b', 'c', 'd'] }],
    rates: [{ encoder: 'bert', method: 'every weight in fp32', tokensPerSecond: 125, runs: 3 }],
  });
  expect(text.split('\n').slice(0, -1)).toEqual([
    'run    train/a  why',
    'run    train/b  a\\u001b[2J',
    'waits  report   why',
    '',
    'Items that moved from train to test since the last run: 4 (a, b, c, ...).',
    'To run: 2. Waiting: 1. Cached: 1.',
    'Those to run: 1 million tokens, about 2 h 13 min, 1.5 GB of disk.',
    'Those waiting, if all must run: 0 tokens, an unknown time, 0 B of disk. Not yet timed: report.',
    'bert trains at 125 tokens/s (every weight in fp32), by the median of earlier runs (3).',
  ]);
});

test('a total gives no time while an encoder is untimed', () => {
  const tasks = [task('ingest', 'run', { seconds: 19 }), task('a', 'run', { tokens: 8e6, seconds: null })];
  expect(describeCost(tasks)).toBe('8 million tokens, an unknown time, 0 B of disk. Not yet timed: train.');
});

test('a plan with nothing to run is one line', () => {
  expect(describePlan({ tasks: [task('a', 'cached'), task('b', 'cached')], moves: [], rates: [] })).toBe(
    'Nothing to run: all 2 tasks are cached.',
  );
});
