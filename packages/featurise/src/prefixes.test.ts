import { expect, it } from 'vitest';
import { ordinal, timePhrase } from './prefixes.ts';

it('writes ordinals in correct English', () => {
  expect([0, 1, 2, 3, 4, 11, 12, 13, 21, 22, 23, 101, 111, 1012].map(ordinal).join(' ')).toBe(
    '0th 1st 2nd 3rd 4th 11th 12th 13th 21st 22nd 23rd 101st 111th 1012th',
  );
});

it('writes times with plural units', () => {
  expect([0, 396, 1439, 1501].map(timePhrase)).toEqual([
    'after 0 days, 0 hours, 0 minutes',
    'after 0 days, 6 hours, 36 minutes',
    'after 0 days, 23 hours, 59 minutes',
    'after 1 days, 1 hours, 1 minutes',
  ]);
});
