import { expect, test } from 'vitest';
import type { Repairs } from '../repairs.ts';
import { readTimes } from './times.ts';

function read(
  values: string[],
  settings: Parameters<typeof readTimes>[1] = {},
  repairs: Repairs = new Map(),
) {
  const cells = values.map((value, index) => ({ place: `row ${index + 2}`, value }));
  return readTimes(cells, settings, repairs);
}

test.each([
  '2024-03-14T15:30:00Z',
  '2024-03-14T15:30:00.000000',
  '2024-03-14 16:30:00+01:00',
  '2024-03-14 10:00:00 -0530',
  '2024-03-14 15:30:00+00',
  '2024-03-14 15:30:00 UTC',
  '2024/3/14 15:30',
  '20240314153000',
  '20240314T153000Z',
  '1710430200',
  '1710430200.0',
  '1710430200000',
  '1710430200000000',
  '1710430200000000000',
  'Thu Mar 14 15:30:00 +0000 2024',
  'Thu, 14 Mar 2024 15:30:00 GMT',
  'Thu Mar 14 2024 16:30:00 GMT+0100 (Central European Standard Time)',
  '3/14/2024 3:30 PM',
  '3/14/24 3:30:00\u202Fpm',
  '14/03/2024 15:30',
  '14.03.2024, 15:30',
  '14-Mar-24 15:30',
  'March 14th, 2024 at 3:30 p.m.',
  '45365.6458333',
  '45365,6458333',
])('reads %s', (value) => {
  expect(read([value])).toEqual([Date.UTC(2024, 2, 14, 15, 30)]);
});

test('midnight is 12 AM, and blanks are missing', () => {
  const midnight = Date.UTC(2024, 2, 14);
  expect(read(['3/14/2024 12:00 AM', '2024-03-14', '', 'NaT', '0'])).toEqual([
    midnight,
    midnight,
    null,
    null,
    null,
  ]);
});

test('another date, dots or the setting settle the order of day and month', () => {
  const [april, march] = [Date.UTC(2024, 3, 3), Date.UTC(2024, 2, 4)];
  expect(read(['03/04/2024', '25/04/2024'])[0]).toBe(april);
  expect(read(['03/04/2024', '04/25/2024'])[0]).toBe(march);
  expect(read(['03.04.2024'])).toEqual([april]);
  expect(read(['03/04/2024'], { dates: 'month-first' })).toEqual([march]);
});

test('a year of two digits is placed by the setting, or by another date', () => {
  expect(read(['24-03-04'], { dates: 'year-first' })).toEqual([Date.UTC(2024, 2, 4)]);
  expect(read(['24-03-04'], { dates: 'day-first' })).toEqual([Date.UTC(2004, 2, 24)]);
  expect(read(['24-Mar-04'], { dates: 'year-first' })).toEqual([Date.UTC(2024, 2, 4)]);
  expect(read(['24-03-04', '99-12-31'])).toEqual([Date.UTC(2024, 2, 4), Date.UTC(1999, 11, 31)]);
  expect(read(['24/03/04', '5/03/04'])[0]).toBe(Date.UTC(2004, 2, 24));
});

test('dates with dots are month first if the setting or another date says so', () => {
  expect(read(['03.04.2024'], { dates: 'month-first' })).toEqual([Date.UTC(2024, 2, 4)]);
  expect(read(['03.04.2024', '03.25.2024'])[0]).toBe(Date.UTC(2024, 2, 4));
});

test('small numbers are seconds, which is reported unless the unit is set', () => {
  const repairs: Repairs = new Map();
  expect(read(['0', '45000'], { timeUnit: 'milliseconds' }, repairs)).toEqual([0, 45_000]);
  expect(read(['0', '45000'], {}, repairs)).toEqual([0, 45_000_000]);
  expect([...repairs]).toEqual([['small-time', 2]]);
});

test.each([
  [['03/03/2024', '03/04/2024'], /row 3: "03\/04\/2024" can be read day first or month first.*data\.dates/],
  [['25/04/2024', '04/25/2024'], /row 3: .* is no day-first date/],
  [
    ['24-03-04', '24-03-15'],
    /row 2: "24-03-04" can be read day first or year first.*dates to day-first or year-first/,
  ],
  [['03.04.24 10:00'], /can be read day first or year first/],
  [['03/04/05'], /can be read day first or month first or year first/],
  [['14/03/202'], /is not a date/],
  [['2024-02-30'], /row 2: .* is not a date/],
  [['2024-03-14 25:30'], /is not a date/],
  [['2024-03-14 15:30 EST'], /is not a date/],
  [['15:30'], /is not a date/],
  [['1.71043E+12'], /rounded by a spreadsheet/],
  [['60000', '200000000'], /row 3: .*data\.timeUnit/],
  [['1710430200', '60'], /row 3: .*data\.timeUnit/],
])('refuses %j', (values, message) => {
  expect(() => read(values)).toThrow(message);
});
