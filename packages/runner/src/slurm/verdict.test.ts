import { expect, test } from 'vitest';
import { type Ending, whyGiveUp } from './verdict.ts';

const why = (ending: Partial<Ending>) =>
  whyGiveUp({ state: undefined, last: undefined, foundEnding: false, fruitless: 1, ...ending });

test.each<Partial<Ending>>([
  { state: 'FAILED', last: { type: 'stopped' } },
  { state: 'TIMEOUT' },
  { state: 'NODE_FAIL' },
  { state: 'PREEMPTED' },
  { state: 'CANCELLED', foundEnding: true },
  { state: undefined },
])('a job that ended as %j is submitted again, but not for ever', (ending) => {
  expect(why(ending)).toBeNull();
  expect(why({ ...ending, fruitless: 3 })).toContain('Raise slurm.time');
});

test.each<[Partial<Ending>, string]>([
  [{ state: 'CANCELLED', last: { type: 'stopped' } }, 'was cancelled'],
  [{ state: 'OUT_OF_MEMORY' }, 'slurm.memory'],
  [{ state: 'FAILED' }, 'slurm.setup'],
  [{ state: 'COMPLETED' }, '`store`'],
])('a job that ended as %j fails its task', (ending, advice) => expect(why(ending)).toContain(advice));
