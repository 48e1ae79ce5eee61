import { type DataSummary, type InputStatistics, RECIPES } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { trainingWork } from './tokens.ts';

const STATISTICS = { splits: { train: { tokens: 1000 }, validation: { tokens: 90 } } } as InputStatistics;
const LABELS = [10, 30, 60].map((items) => ({ label: String(items), items }));
const SUMMARY = { splits: { train: { items: 100, labels: LABELS } } } as DataSummary;

test.each([
  ['every item for four epochs', { train: RECIPES.tuned }, 4360, 4120],
  ['a round of halving', { train: RECIPES.tuned, stopAfter: 1 }, 1090, 1030],
  ['a round longer than the run', { train: RECIPES.tuned, stopAfter: 8 }, 4360, 4120],
  ['half of the items with no last epoch', { train: RECIPES.paper, stopAfter: null }, 2950, 2650],
  ['ten items of each class', { train: { ...RECIPES.tuned, sampling: 'undersampled' } }, 1560, 1320],
] as const)('the work of %s', (_name, settings, tokens, cost) => {
  expect(trainingWork(settings, STATISTICS, SUMMARY)).toEqual({ tokens, cost });
});
