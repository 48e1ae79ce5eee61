import { DateTime } from 'luxon';

export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Milliseconds since 1970 under each order; null where that order gives no date. Most dates have one meaning. */
export interface Readings extends Record<DateOrder, number | null> {
  /** An order so rare for this way of writing that day first is taken in its place. */
  rare?: DateOrder;
}

/** Hours, minutes, seconds, AM or PM, and the sign, hours and minutes of an offset from UTC. */
const CLOCK =
  /(?:T|\bat |\b)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?(?: UTC| \(.*\))?/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*/i;
const FIXED = { zone: 'utc', locale: 'en-US' };

/** Luxon's yy takes two digits or four. */
const DAY_FORMATS = ['yyyy M d', 'd MMM yy', 'MMM d yy', 'd MMMM yy', 'MMMM d yy', 'yyyy MMM d'];

/** A date with or without a time, which is in UTC unless it gives an offset. `days` remembers the dates seen. */
export function parseDate(written: string, days = new Map<string, Readings>()): Readings {
  const text = written.replace(/\s+/g, ' ');
  if (/^\d{8}/.test(text))
    return inAnyOrder(millis(DateTime.fromISO(text.replace(/^(\d{8})(?=\d)/, '$1T'), FIXED)));
  const clock = CLOCK.exec(text);
  const day = text.replace(CLOCK, ' ').replace(WEEKDAY, '').trim();
  if (!days.has(day)) days.set(day, parseDay(day));
  const readings = { ...days.get(day)! };
  for (const order of DATE_ORDERS) {
    if (clock && readings[order] !== null) readings[order] += sinceMidnight(clock);
  }
  return readings;
}

function parseDay(day: string): Readings {
  const parts = day
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/i, '')
    .replace(/[ ,./-]+/g, ' ')
    .trim();
  const read = (format: string) => millis(DateTime.fromFormat(parts, format, FIXED));
  // No year has three digits, but Luxon's yy would take them.
  if (/\b\d{3}\b/.test(parts)) return inAnyOrder(null);
  if (/^\d\d? \d\d? \d+$/.test(parts)) {
    return {
      'day-first': read('d M yy'),
      'month-first': read('M d yy'),
      'year-first': read('yy M d'),
      rare: day.includes('.') ? 'month-first' : undefined,
    };
  }
  let time: number | null = null;
  for (const format of DAY_FORMATS) time ??= read(format);
  // 04-Mar-24 is how spreadsheets write 4 March.
  return { ...inAnyOrder(time), 'year-first': read('yy MMM d') ?? time, rare: 'year-first' };
}

function inAnyOrder(time: number | null): Readings {
  return { 'day-first': time, 'month-first': time, 'year-first': time };
}

function sinceMidnight(clock: (string | undefined)[]): number {
  const [, hours, minutes, seconds = '0', half, sign, offsetHours = 0, offsetMinutes = 0] = clock;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const offset = (sign === '-' ? -1 : 1) * (Number(offsetHours) * 60 + Number(offsetMinutes));
  return (
    (hour * 60 + Number(minutes) - offset) * 60_000 + Math.round(Number(seconds.replace(',', '.')) * 1000)
  );
}

function millis(time: DateTime): number | null {
  return time.isValid ? time.toMillis() : null;
}
