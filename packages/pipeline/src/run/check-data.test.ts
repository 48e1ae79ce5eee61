import type { DataSummary } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { featureWarnings } from './check-data.ts';

test('a lacking feature is named with the key for its column', () => {
  const summary = { layout: 'table', features: ['replies', 'times'] } as DataSummary;
  expect(featureWarnings(summary, ['replies', 'times'])).toEqual([]);
  expect(featureWarnings(summary, ['replies', 'authors'])).toEqual([
    'The data has no authors, so the inputs that need them are left out. If the table has such a column, name it in data.columns.author.',
  ]);
});
