import type { DataSummary } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { checkFormatGives } from './render.ts';

test('a format without columns is not told to add one', () => {
  const summary = { layout: 'kialo', features: ['replies'] } as DataSummary;
  expect(() => checkFormatGives('tc+u', summary)).toThrow(
    'The input tc+u needs authors, which this kialo data lacks. Use an input that it supports: single, pair, tc.',
  );
  expect(() => checkFormatGives('tc', summary)).not.toThrow();
});
