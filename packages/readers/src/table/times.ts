import { type DataSettings, UserError } from '@threadwise/contracts';
import { DATE_ORDERS, type DateOrder, parseDate, type Readings } from '../dates.ts';
import { quote } from '../quote.ts';
import { count, type Repairs } from '../repairs.ts';
import { type Cell, spellsMissing } from '../values.ts';

interface TimeSettings extends Pick<DataSettings, 'dates' | 'timeUnit'> {
  /** Every thread starts at 0, so numbers are offsets. */
  fromZero?: boolean;
  /** Of a table: the name of the column. */
  column?: string;
}

const UNITS = { seconds: 1000, milliseconds: 1, days: 86_400_000 };
const NUMBER = /^[+-]?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$/i;
/** 20240304 and 20240304101500 are no plausible epoch times. */
const COMPACT_DATE = /^(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?$/;
/** Spreadsheets count days from 30 December 1899. */
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);

/** A column of times, in milliseconds. It is read as a whole, since one cell can settle the meaning of another. */
export function readTimes(
  cells: Cell[],
  { dates, timeUnit, fromZero = false, column }: TimeSettings,
  repairs: Repairs,
): (number | null)[] {
  const days = new Map<string, Readings>();
  const parsed = cells.map(({ place, value }): number | Readings | null => {
    if (spellsMissing(value)) return null;
    if (NUMBER.test(value) && (timeUnit || !COMPACT_DATE.test(value))) return readNumber(place, value);
    const readings = parseDate(value, days);
    if (DATE_ORDERS.some((order) => readings[order] !== null)) return readings;
    throw new UserError(
      `${place}: ${quote(value)} is not a date and time. Write it like 2024-03-04T15:30:00Z or as epoch seconds, or leave it blank.` +
        (column === undefined
          ? ''
          : ` If the column ${quote(column)} is not the time, name another, or false, in data.columns.time.`),
    );
  });

  const order = dates ?? settleOrder(cells, parsed);
  const known = parsed.filter((time) => time !== null);
  const isOffset = (time: number | Readings) => typeof time === 'number' && time < 1e8;
  const allOffsets = known.every(isOffset) && !known.every((time) => isSpreadsheetDay(time as number));
  if (allOffsets && !timeUnit) count(repairs, 'small-time', known.length);
  const unit = timeUnit ?? (allOffsets ? 'seconds' : undefined);
  const large = parsed.findIndex((time) => typeof time === 'number' && !isOffset(time));
  const mixed = known.some((time) => typeof time === 'number' && isSpreadsheetDay(time));
  if (!unit && large >= 0 && (fromZero || mixed)) {
    throw new UserError(
      `${cells[large]!.place}: the time ${quote(cells[large]!.value)} would be a date, but others in its column ` +
        'are too small to be. If they count from the start of a thread, set data.timeUnit.',
    );
  }

  return parsed.map((time, index) => {
    if (time === null) return null;
    const { place, value } = cells[index]!;
    if (typeof time === 'number') {
      if (unit) return unit === 'days' ? fromDays(time) : Math.round(time * UNITS[unit]);
      return fromEpoch(time, place, value);
    }
    if (time[order] !== null) return time[order];
    throw new UserError(
      `${place}: ${quote(value)} is no ${order} date, ${dates ? 'as data.dates requires' : 'as others in its column are'}. ` +
        'Write all dates in one order, best as 2024-03-04.',
    );
  });
}

function readNumber(place: string, value: string): number {
  // A spreadsheet shows 1709566200000 as 1.70957E+12, and saves what it shows.
  if (!/^[^e]{1,10}e/i.test(value)) return Number(value.replace(',', '.'));
  throw new UserError(
    `${place}: the time ${quote(value)} was rounded by a spreadsheet. Export the data again with this column as text.`,
  );
}

function isSpreadsheetDay(number: number): boolean {
  return number >= 25_569 && number < 73_051; // 1970 to 2099
}

/** Rounded to a second, since a fraction of a day is not exact and offsets are floored. */
function fromDays(days: number): number {
  return SPREADSHEET_EPOCH + Math.round(days * 86_400) * 1000;
}

/** From 1973 to 5138, seconds, milliseconds, microseconds and nanoseconds have different lengths. */
function fromEpoch(number: number, place: string, value: string): number | null {
  if (number === 0 || number === -1) return null;
  if (isSpreadsheetDay(number)) return fromDays(number);
  const perSecond = [1, 1e3, 1e6, 1e9].find((scale) => number >= 1e8 * scale && number < 1e11 * scale);
  if (perSecond) return Math.round((number / perSecond) * 1000);
  throw new UserError(
    `${place}: the time ${quote(value)} is not a date, as others in its column are. Mend it, or set data.timeUnit.`,
  );
}

function settleOrder(cells: Cell[], parsed: (number | Readings | null)[]): DateOrder {
  let orders: readonly DateOrder[] = DATE_ORDERS;
  for (const time of parsed) {
    if (time === null || typeof time === 'number') continue;
    const left = orders.filter((order) => time[order] !== null);
    // No order fits every date, so reading them in any names one that does not fit.
    if (left.length === 0) return orders[0]!;
    orders = left;
  }
  for (const [index, time] of parsed.entries()) {
    if (time === null || typeof time === 'number') continue;
    const possible = orders.filter((order) => order !== time.rare || orders[0] !== 'day-first');
    if (possible.every((order) => time[order] === time[orders[0]!])) continue;
    const { place, value } = cells[index]!;
    throw new UserError(
      `${place}: ${quote(value)} can be read ${possible.join(' or ').replaceAll('-', ' ')}, and no other date settles it. ` +
        `Set data.dates to ${possible.join(' or ')}.`,
    );
  }
  return orders[0]!;
}
