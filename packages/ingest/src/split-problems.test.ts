import type { DataSummary } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { smallSplitWarnings } from './split-problems.ts';

test.each([
  [49, 50, [/^The validation split has only 49 items in 6 threads, /]],
  [0, 10, [/^The test split has only 10 items in 6 threads, /]],
  [50, 50, []],
])('%i validation and %i test items are warned of as %s', (validation, items, warnings) => {
  const splits = { validation: { items: validation, threads: 6 }, test: { items, threads: 6 } };
  expect(smallSplitWarnings({ splits, features: ['replies'] } as DataSummary)).toEqual(
    warnings.map((warning): unknown => expect.stringMatching(warning)),
  );
});

test('a small validation split is no matter where it is only pooled for cross-validation', () => {
  const splits = { validation: { items: 12 }, test: { items: 50 } };
  expect(smallSplitWarnings({ splits, features: ['times'] } as DataSummary, false)).toEqual([]);
});
